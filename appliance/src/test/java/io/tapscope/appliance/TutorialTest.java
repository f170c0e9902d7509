package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import io.tapscope.traffic.Trace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial step by step. It only waits less, and keeps the server's state out of the home directory. */
@Timeout(90)
class TutorialTest {
    private static final String PAGE = "docs/tutorial.md";
    private static final String VARIES = "...\n";

    @TempDir
    Path directory;

    private Child server;

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void eachStepPrintsWhatThePageShows() throws Exception {
        List<Docs.Step> steps = Docs.steps(PAGE);
        assertThat(steps).hasSize((int)
                Docs.page(PAGE).lines().filter(line -> line.startsWith("$ ")).count());
        for (Docs.Step step : steps) {
            if (!step.command().startsWith("sudo ")) {
                String output = follow(step.command());
                if (step.output().equals(VARIES)) {
                    assertThat(output).as(step.command()).containsPattern("(?s)srcIP.*\\b(10\\.|2001:).* \\d+\n");
                } else {
                    assertThat(output).as(step.command()).isEqualTo(step.output());
                }
            }
        }
    }

    @Test
    void theLiveStepShowsTheTrafficOfLoopback() throws Exception {
        Prerequisites.root();
        Prerequisites.tool("unshare");
        Prerequisites.tool("ip");
        String command = Docs.steps(PAGE).stream()
                .map(Docs.Step::command)
                .filter(line -> line.startsWith("sudo "))
                .findFirst()
                .orElseThrow();
        List<String> alone = List.of("unshare", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
        try (Child run = new Child(
                        alone,
                        new Bash(directory)
                                .words(command.split("tapscope ", 2)[1])
                                .toArray())
                .ready()) {
            new Bash(directory).run("nsenter --net -t " + run.process.pid() + " bash -c 'echo >/dev/udp/127.0.0.1/9'");
            run.signal("INT");
            assertThat(run.status()).isZero();
            assertThat(run.out).anyMatch(line -> line.contains(",lo,127.0.0.1,"));
        }
    }

    private String follow(String command) throws Exception {
        Bash bash = new Bash(directory);
        if (command.startsWith("scripts/sample ")) {
            Trace.write(directory.resolve(command.split(" ")[1]), 1000, 1);
            return "";
        }
        if (command.equals("kill %1")) {
            server.signal("TERM");
            assertThat(server.status()).isZero();
            return "";
        }
        if (!command.startsWith("tapscope ")) {
            return bash.run(command);
        }
        List<String> words = new ArrayList<>(bash.words(command.replaceAll("^tapscope | &$", "")));
        words.addAll(List.of("--state", directory.resolve("state").toString()));
        if (command.endsWith("&")) {
            words.addAll(List.of("--speed", "20"));
            server = Child.of(words.toArray()).ready();
            return "";
        }
        return onTerminal(words);
    }

    /** The rows, or else the error. The reader leaves a watch when it has shown a row. */
    private static String onTerminal(List<String> words) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes) throws IOException {
                super.write(bytes);
                if (words.getFirst().equals("watch") && size() > 0) {
                    Thread.currentThread().interrupt();
                }
            }
        };
        int status = new CommandLine(new Console(
                        Path.of("/dev/null"), out, Console.Kind.TERMINAL, new PrintStream(err, true, UTF_8), false))
                .execute(words);
        return (status == 0 || words.getFirst().equals("watch") ? out : err).toString(UTF_8);
    }
}
