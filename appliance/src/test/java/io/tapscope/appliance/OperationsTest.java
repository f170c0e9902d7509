package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged service, under a root directory of the test's own, and the operator's commands against it. */
@Timeout(90)
class OperationsTest {
    @TempDir
    Path root;

    @Test
    void theServiceRunsWithItsCapabilitiesAnswersTheExamplesAndRefusesANewerState() throws Exception {
        Prerequisites.tool("setpriv");
        Bash bash = new Bash(root);
        bash.run("chmod 755 .");
        bash.run(rooted("mkdir -p /etc/tapscope/queries.d /var/lib/tapscope && chown 65534 /var/lib/tapscope")
                + " && cp '" + Invocation.ROOT + "'/queries/{top-talkers,capture-health}.gsql etc/tapscope/queries.d");
        Files.writeString(
                root.resolve("etc/tapscope/tapscope.conf"),
                rooted(Docs.page("packaging/tapscope.conf")).replace("interface any", "interface test0"));
        Path state = root.resolve("var/lib/tapscope");
        try (TestHosts hosts = Live.hosts("test0");
                Sender sender = hosts.sender("test0")) {
            try (Child service = start(bash).ready()) {
                Invocation.of("set", "top_talkers", "seconds=1", "--state", state)
                        .rows();
                sender.send(Live.datagram(1, 2).ethernet());
                List<Docs.Step> steps = Docs.steps("docs/operations.md");
                assertThat(steps).isNotEmpty();
                for (Docs.Step step : steps) {
                    assertThat(output(bash, step)).as(step.command()).matches(pattern(step.output()));
                }
                service.signal("TERM");
                assertThat(service.status()).as("%s", service.err).isZero();
            }
            assertThat(Live.history(state, "SELECT srcIP FROM journal(top_talkers)"))
                    .contains("10.0.0.1");

            Path saved = state.resolve("queries/top_talkers.json");
            String newer = Files.readString(saved).replaceFirst("(\"version\": *)\\d+", "$1999");
            Files.writeString(saved, newer);
            try (Child older = start(bash)) {
                assertThat(older.status()).isEqualTo(1);
                assertThat(older.err.toString()).contains("needs a newer Tapscope");
                assertThat(saved).hasContent(newer);
            }
        }
    }

    /** One more capability lets the user read the class path, which may lie in root's home. */
    private Child start(Bash bash) throws IOException {
        String capabilities = "+dac_read_search"
                + (" " + setting("AmbientCapabilities"))
                        .toLowerCase(Locale.ROOT)
                        .replace(" cap_", ",+");
        return new Child(
                bash.words("setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=%1$s --ambient-caps=%1$s"
                        .formatted(capabilities)),
                bash.words(rooted(setting("ExecStart").split(" ", 2)[1])).toArray());
    }

    private String output(Bash bash, Docs.Step step) throws IOException {
        return Invocation.of(bash.words(rooted(step.command().split("tapscope ", 2)[1]))
                        .toArray())
                .rows();
    }

    /** Three dots stand for anything. */
    private static String pattern(String output) {
        return "(?s)\\Q" + output.replaceAll(" *\\.\\.\\.\n?", "\\\\E.*\\\\Q") + "\\E";
    }

    private static String setting(String name) throws IOException {
        return Docs.page("packaging/tapscope.service")
                .split("\n" + name + "=", 2)[1]
                .split("\n", 2)[0];
    }

    private String rooted(String text) {
        return text.replaceAll(" (/etc|/var)/", " " + root + "$1/");
    }
}
