package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The table that is redrawn, as a real terminal shows it. */
@Timeout(90)
class TopTest {
    @TempDir
    Path directory;

    @Test
    void aLiveRunShowsItsLatestWindowAndCtrlCGivesTheTerminalBack() throws Exception {
        Path followed = Files.createDirectory(directory.resolve("in"));
        Files.writeString(
                directory.resolve("ports.gsql"),
                "DEFINE { sink 'csv:archive'; } SELECT tb, destPort, sum(len) AS bytes, max(UDP_data) AS text FROM UDP"
                        + " GROUP BY time/10 AS tb, destPort");
        try (Tmux terminal = new Tmux(directory, 80, 12)) {
            terminal.enter("modes=$(stty -g); tapscope run --no-sinks --follow in ports.gsql; echo status $?");
            terminal.await("ports | no rows yet | 0 lost");
            deliver(followed.resolve("a.pcap"), 0, 5, 15, 15);
            List<String> screen = terminal.await("2026-01-01 00:00:00, every 10 s | first 10 of 30 rows | 0 lost");
            assertThat(screen).hasSize(12).contains("destPort   bytes  text", "       1  120  B  \\x1b[2Jhi");
            assertThat(terminal.isRestored()).isFalse();

            terminal.call("resize-window", "-x", 100, "-y", 20);
            assertThat(terminal.await("first 18 of 30 rows")).hasSize(20);
            deliver(followed.resolve("b.pcap"), 7);
            terminal.await("| 30 lost");

            terminal.press("C-c");
            assertThat(terminal.await("status 3"))
                    .anyMatch(line -> line.startsWith("ports | 2026-01-01 00:00:10, every 10 s"))
                    .anyMatch(line -> line.contains("30 packets came after their window"));
            assertRestored(terminal);
        }
    }

    @Test
    void aWatchStartsWithAWholeLargeWindowOrTheLastOfManyRows() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 200_000, 1);
        Path queries = Files.createDirectory(directory.resolve("queries"));
        Files.writeString(
                queries.resolve("large.gsql"),
                "SELECT tb, t, count(*) AS n FROM IP GROUP BY time/150 AS tb, non_temporal(timestamp) AS t");
        Files.writeString(queries.resolve("flood.gsql"), "SELECT timestamp, len FROM IP");
        Path state = directory.resolve("tapscope.state");
        try (Tmux terminal = new Tmux(directory, 80, 12);
                Child server = Child.of("serve", "-r", "-", "--queries", queries, "--state", state)
                        .ready()) {
            try (var packets = server.process.getOutputStream()) {
                Files.copy(trace, packets);
            }
            Invocation.of("watch", "large", "--state", state).rows();
            terminal.enter("modes=$(stty -g); tapscope watch large --state tapscope.state; echo status $?");
            assertThat(terminal.await("status 0"))
                    .contains("large | 00:02:30, every 2 min 30 s | first 4 of 100,000 rows | 0 lost");
            terminal.enter("clear; tapscope watch flood --state tapscope.state; echo ended $?");
            assertThat(terminal.await("ended 0"))
                    .contains("flood | 2026-01-01 00:04:59 | last 4 of 200,000 rows | 0 lost")
                    .anyMatch(line -> line.startsWith("00:04:59.998500"));
            assertRestored(terminal);
        }
    }

    @Test
    void aWatchEndsAtAKeyAlsoInTheShellAndSaysWhenItsServerIsGone() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 10_000, 1);
        Path state = directory.resolve("s");
        try (Tmux terminal = new Tmux(directory, 80, 12);
                Child server = Child.of("serve", "-r", trace, "--state", state).ready()) {
            Invocation.of(
                            "submit",
                            "--state",
                            state,
                            "--name",
                            "n",
                            "-e",
                            "SELECT time, count(*) FROM IP GROUP BY time")
                    .rows();
            terminal.enter("modes=$(stty -g); tapscope shell --state s; echo status $?");
            terminal.await("gsql>");
            terminal.enter("watch n");
            terminal.await("every 1 s");
            terminal.press("q");
            terminal.await("tapscope: stopped\ngsql>");
            terminal.enter("watch CaptureStats");
            terminal.await("CaptureStats | ");
            server.signal("KILL");
            assertThat(terminal.await("the server went away\ngsql>"))
                    .anyMatch(line -> line.startsWith("CaptureStats | "));
            terminal.enter("quit");
            terminal.await("status 0");
            assertRestored(terminal);
        }
    }

    @Test
    void replaysFormatsPipesAndResultsAtTheEndAreNotRedrawn() throws Exception {
        Trace.write(directory.resolve("trace.pcap"), 1000, 1);
        Files.createDirectory(directory.resolve("in"));
        Files.writeString(directory.resolve("q.gsql"), "SELECT tb, count(*) AS n FROM IP GROUP BY time/300 AS tb");
        Files.writeString(directory.resolve("plain"), """
                JAVA_TOOL_OPTIONS=-Xlog:class+load:classes tapscope run -q -r trace.pcap q.gsql
                echo "JLine: $(grep -c org.jline classes), ours: $(grep -c 'cli.RunCommand ' classes)"
                live='tapscope run -q --follow in --duration 1ms'
                $live q.gsql --format csv
                $live q.gsql | cat
                $live -e 'SELECT count(*) AS total FROM IP'
                """);
        try (Tmux terminal = new Tmux(directory, 80, 24)) {
            terminal.enter("sh plain; echo status $?");
            assertThat(terminal.await("status 0"))
                    .endsWith(
                            "5890752  1000",
                            "JLine: 0, ours: 1",
                            "tb,n",
                            "tb,n",
                            "total",
                            "-----",
                            "    0",
                            "status 0",
                            "$");
        }
    }

    private static void assertRestored(Tmux terminal) throws Exception {
        assertThat(terminal.isRestored()).isTrue();
        terminal.enter("[ $modes = $(stty -g) ]; echo modes $?");
        terminal.await("modes 0");
    }

    /** At each of these seconds, a datagram that would clear the screen goes to each of 30 ports. */
    private void deliver(Path capture, int... seconds) throws IOException {
        Path draft = directory.resolve("draft");
        try (var out =
                new PcapWriter(Files.newOutputStream(draft), ByteOrder.LITTLE_ENDIAN, false, PcapWriter.ETHERNET, 96)) {
            for (int second : seconds) {
                for (int port = 1; port <= 30; port++) {
                    out.write(
                            (Trace.START_SECONDS + second) * 1_000_000_000,
                            Frame.payload("\033[2Jhi".getBytes(US_ASCII))
                                    .udp(1, port)
                                    .ip("10.0.0.1", "10.0.0.2")
                                    .ethernet());
                }
            }
        }
        Files.move(draft, capture);
    }
}
