package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Await;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ShellTest {
    @TempDir
    Path directory;

    private Path trace;

    @BeforeEach
    void generate() throws IOException {
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 1000, 1);
    }

    @Test
    void aScriptDefinesAndReadsQueriesAndStopsAtItsFirstError() throws Exception {
        try (Child shell = Child.of("shell", "-r", trace)) {
            type(shell, """
                    -- A semicolon in a comment;
                    DEFINE { query_name a;
                    } SELECT 1 AS n FROM IP;
                    DEFINE { query_name A; } SELECT time/100, count(*) AS n FROM IP GROUP BY 1;
                    /* or here;
                    */ select sum(n) AS n, 'a;!' AS s\r
                    from a; SELECT count(*) AS n FROM a;
                    check SELECT n
                    FROM a;
                    SELECT m FROM a;
                    SELECT n FROM a;
                    """);
            shell.process.getOutputStream().close();
            assertThat(shell.status()).isEqualTo(2);
            assertThat(shell.out).startsWith("n,s", "1000,\"a;!\"", "n", "3").endsWith("query2: ok (n int)");
            assertThat(shell.err).anyMatch(line -> line.contains("unknown column 'm'"));
        }
    }

    @Test
    void onATerminalItCompletesRemembersAndOutlivesCtrlC() throws Exception {
        try (Child shell = onTerminal("shell", "-r", trace, "--speed", 1, "--format", "csv")) {
            await(shell, "semicolon");
            type(shell, "check SELECT destpo\t\rFROM TCP;\r");
            await(shell, "ok (destPort");
            shell.out.clear();
            type(shell, "\u001bOA\r");
            await(shell, "ok (destPort");
            type(shell, "SELECT 6 * 7 AS n FROM IP;\r");
            await(shell, "42");
            type(shell, "\u0003");
            await(shell, "stopped");
            type(shell, "quit\r");
            assertThat(shell.status()).isZero();
        }
        assertThat(directory.resolve("tapscope-history")).content().contains("destPort");
    }

    @Test
    void onAServerANamedQueryStaysAndAnotherIsDropped() throws Exception {
        Path state = directory.resolve("state");
        try (var _ = Child.of("serve", "-r", trace, "--speed", 5, "--state", state)
                        .ready();
                Child shell = Child.of("shell", "--state", state)) {
            type(
                    shell,
                    "DEFINE { query_name sizes; } PARAM { k int = 1; } SELECT $k AS k FROM IP;\nset sizes k=7\n"
                            + "SELECT k + 1 AS n FROM sizes LIMIT 2");
            shell.process.getOutputStream().close();
            assertThat(shell.status()).as("%s", shell.err).isZero();
            assertThat(shell.out).containsExactly("sizes", "n", "8", "8");
            assertThat(Invocation.of("--complete", "drop", "--state", state, "").rows())
                    .isEqualTo("sizes\n");

            try (Child hungUp = Child.of("shell", "--state", state)) {
                type(hungUp, "SELECT len FROM IP;\n");
                Await.until(() -> !hungUp.out.isEmpty());
                hungUp.signal("HUP");
                hungUp.status();
            }
            assertThat(Invocation.of("list", "--state", state).rows()).doesNotContain("shell_");
        }
        assertThat(Invocation.of("shell", "--state", state).err()).contains("no server is running");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s | shell serve submit set stats
            run --off | --offload
            run --format j | json
            run -r trace.pcap top- | top-talkers
            run -r top- |
            """)
    void bashCompletesACommandLine(String typed, String choices) throws Exception {
        String script =
                "program=(\"${@:3}\"); tapscope() { \"${program[@]}\" \"$@\"; }; source \"$1\"; COMP_WORDS=(tapscope"
                        + " $2);"
                        + " COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tapscope tapscope; echo \"${COMPREPLY[*]}\"";
        ProcessBuilder bash = Invocation.java(Main.class.getName());
        bash.command()
                .addAll(
                        0,
                        List.of(
                                "bash",
                                "-c",
                                script,
                                "bash",
                                Invocation.ROOT
                                        .resolve("packaging/completion.bash")
                                        .toString(),
                                typed));
        assertThat(bash.start().inputReader().readLine()).isEqualTo(Objects.requireNonNullElse(choices, ""));
    }

    @Test
    void theManPageHasEveryCommandAndOption() {
        String page = Invocation.of("--manual").rows().replace("\\-", "-");
        assertThat(Invocation.of("--complete", "").rows().lines()).isNotEmpty().allSatisfy(command -> {
            assertThat(page).contains(".SS " + command + "\n");
            assertThat(Invocation.of("--complete", command, "--").rows().lines())
                    .allMatch(option -> page.contains(option));
        });
    }

    private Child onTerminal(Object... words) throws IOException {
        String quoted = "exec script -qec \"stty rows 24 cols 100; exec $(printf '%q ' \"$@\")\" /dev/null";
        return new Child(
                List.of(
                        "env",
                        "TERM=xterm",
                        "SHELL=/bin/bash",
                        "XDG_STATE_HOME=" + directory,
                        "bash",
                        "-c",
                        quoted,
                        "bash"),
                words);
    }

    private static void await(Child shell, String text) throws Exception {
        Await.until(() -> shell.out.stream().anyMatch(line -> line.contains(text)));
    }

    private static void type(Child shell, String keys) throws IOException {
        shell.process.getOutputStream().write(keys.getBytes(UTF_8));
        shell.process.getOutputStream().flush();
    }
}
