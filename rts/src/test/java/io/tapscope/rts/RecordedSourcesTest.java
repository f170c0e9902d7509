package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.codegen.parse.Script;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Paced replay, followed directories and de-duplication. */
@Timeout(60)
class RecordedSourcesTest {
    private static final String PER_SOURCE =
            "SELECT tb, srcIP, count(*), first(len) FROM IP GROUP BY time/7 AS tb, srcIP";

    @TempDir
    Path directory;

    @Test
    void aPacedServerGivesTheRowsOfAPlainReplayAndOutlivesItsInput() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 30_000, 2);
        long start = Trace.START_SECONDS;
        Path disorder = Files.write(
                directory.resolve("b.gz"), Runs.gzip(Runs.capture(start + 200, start + 3e7, start + 5, start - 1e6)));
        List<Path> files = List.of(trace, disorder);
        try (FedServer fed = new FedServer(directory.resolve("state"))) {
            fed.submit("q", PER_SOURCE);
        }
        long before = System.nanoTime();
        try (Server server = Server.start(
                Source.files(files).atSpeed(300),
                directory.resolve("state"),
                Settings.defaults().withChunkBytes(50_000),
                _ -> {})) {
            assertThat(FedServer.drain(server.watch("q", From.OLDEST)))
                    .isEqualTo(Runs.rows(files, Settings.defaults(), PER_SOURCE));
            assertThat(System.nanoTime() - before)
                    .as("five minutes at 300 times the pace")
                    .isGreaterThan(990_000_000);
            for (String late : List.of("SELECT len FROM IP", "SELECT srcIP FROM q")) {
                String name = server.submit(late, Map.of());
                assertThat(FedServer.drain(server.watch(name, From.NOW))).isEmpty();
                server.drop(name);
            }
        }
    }

    @Test
    void aFollowedFileIsReadOnceAndOnlyWhenItIsClosed() throws Exception {
        Path followed = Files.createDirectory(directory.resolve("rotating"));
        Files.write(followed.resolve("old.pcap"), Runs.capture(1));
        List<String> notices = new CopyOnWriteArrayList<>();
        Server server =
                Server.start(Source.follow(followed), directory.resolve("state"), Settings.defaults(), notices::add);
        Watch watch;
        try (server) {
            watch = server.watch(
                    server.submit("SELECT tb, count(*) FROM IP GROUP BY time/10 AS tb", Map.of()), From.NOW);
            try (OutputStream open = Files.newOutputStream(followed.resolve("b.pcap"))) {
                open.write(Runs.capture(18, 21, 22));
                Files.write(followed.resolve("a.pcap"), Runs.capture(11, 12));
                Await.until(() -> server.stats().packets() == 2);
            }
            Await.until(() -> server.stats().packets() == 5);
            Files.write(followed.resolve("b.pcap.gz"), Runs.gzip(Runs.capture(18, 21, 22)));
            Files.move(followed.resolve("a.pcap"), followed.resolve("a.done"));
            Files.writeString(followed.resolve("notes.txt"), "not packets");
            Files.move(Files.write(followed.resolve(".c.tmp"), Runs.capture(23, 35)), followed.resolve("c.pcap"));
            Await.until(() -> server.stats().packets() >= 7 && !notices.isEmpty());
        }
        assertThat(FedServer.drain(watch)).hasToString("[[1, 3], [2, 3], [3, 1]]");
        assertThat(notices).singleElement().asString().contains("notes.txt: not a pcap");
    }

    @Test
    void aCopyOfAFileShiftedByTenMicrosecondsIsRemovedAndCounted() throws IOException {
        List<Path> files = List.of(directory.resolve("a.pcap"), directory.resolve("b.pcap"));
        for (int copy = 0; copy < 2; copy++) {
            try (var out = new PcapWriter(files.get(copy), PcapWriter.ETHERNET)) {
                for (int i = 0; i < 300_000; i++) {
                    // The same packet recurs, but too late to be a copy. The real copy has been routed and tagged.
                    byte[] address = Arrays.copyOf(new byte[] {10}, i % 2 == 0 ? 4 : 16);
                    Frame packet = Frame.payload(20).udp(i % 50, 1).ip(address, address, 64 - copy);
                    out.write(
                            Runs.SECOND + i * 100_000L + copy * 10_000,
                            (copy == 0 ? packet : packet.vlan(5)).ethernet());
                }
            }
        }
        List<List<Object>> rows = new ArrayList<>();
        Source source = Source.files(files).withoutDuplicates(Duration.ofMillis(1));
        Summary summary = Runs.run(
                Tapscope.open(source, Settings.defaults()),
                "SELECT sum(packets), sum(duplicates) FROM CaptureStats",
                rows);
        assertThat(rows).hasToString("[[300000, 300000]]");
        assertThat(summary.duplicates()).isEqualTo(300_000);
    }

    /** The budget is so small that the file's times are learnt, also those of its last chunks, which have no rows. */
    @Test
    void theLastWindowIsThatOfTheLastRow(@TempDir Path folder) throws IOException {
        String lines =
                IntStream.range(0, 60_000).mapToObj(i -> i / 20_000 + "\n").collect(Collectors.joining());
        Source source = Source.files(
                        List.of(Files.writeString(folder.resolve("t.csv"), "time\n" + lines + "\n".repeat(9000))))
                .withSchema(Script.of("STREAM T { int time (increasing); }"));
        List<List<Object>> rows = new ArrayList<>();
        Runs.run(
                Tapscope.open(
                        source,
                        Settings.defaults()
                                .withMemoryBytes(Settings.MIN_MEMORY_BYTES)
                                .withChunkBytes(4096)),
                "SELECT time, running_sum_max(1) FROM T GROUP BY time CLOSING_WHEN count(*) = 0",
                rows);
        assertThat(rows).hasToString("[[0, 20000], [1, 40000], [2, 60000]]");
    }
}
