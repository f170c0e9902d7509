package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Flood;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The program under a flood, as a process of its own. */
@Timeout(180)
class FloodTest {
    private static final String FIVE_TUPLES =
            "SELECT count(*) AS n, sum(len) AS bytes FROM IP GROUP BY srcIP, destIP, protocol, srcPort, destPort";

    @TempDir
    Path directory;

    @Test
    void tenMillionFiveTuplesUnderASmallHeapMeetTheBudgetAndLeaveANeighbourExact() throws Exception {
        Flood flood = new Flood(10_000_000, 5_000_000, 1);
        Path file = directory.resolve("scan.pcap");
        Path stats = directory.resolve("stats.json");
        Path out = directory.resolve("out");
        flood.write(file);
        String queries = "DEFINE { query_name scan; } SELECT count(*), max(n), sum(bytes) FROM (" + FIVE_TUPLES + ");"
                + " DEFINE { query_name neighbour; } SELECT count(*) FROM IP GROUP BY time/30";
        try (Child run = new Child(
                List.of("env", "JAVA_TOOL_OPTIONS=-Xmx48m"),
                "run",
                "-r",
                file,
                "--memory",
                "32m",
                "--spill",
                directory.resolve("spill"),
                "--stats",
                stats,
                "--out",
                out,
                "-e",
                queries)) {
            assertThat(run.status()).as(run.err::toString).isZero();
            assertThat(run.err.getLast()).containsPattern("spilled .* to disk to stay within the memory budget");
        }
        long bytes =
                IntStream.range(0, flood.packets()).mapToLong(flood::lengthOf).sum();
        assertThat(Files.readAllLines(out.resolve("scan.csv"))).endsWith("10000000,1," + bytes);
        assertThat(Files.readAllLines(out.resolve("neighbour.csv"))).hasSize(3).endsWith("5000000", "5000000");
        JsonObject json = JsonParser.parseString(Files.readString(stats)).getAsJsonObject();
        assertThat(json.get("peak_state_bytes").getAsLong()).isLessThanOrEqualTo(32 << 20);
        assertThat(json.get("spilled_bytes").getAsLong()).isGreaterThan(32 << 20);
        assertThat(directory.resolve("spill")).isEmptyDirectory();
    }

    @Test
    void aSpillFileIsPrivateHasNoNameAndVanishesWithAKilledProcess() throws Exception {
        assumeThat(Path.of("/proc/self/fd")).exists();
        Flood flood = new Flood(100_000, 50_000, 1);
        Path spill = directory.resolve("spill");
        try (Child run = Child.of("run", "-r", "-", "--memory", "1m", "--spill", spill, "-e", FIVE_TUPLES)) {
            OutputStream input = run.process.getOutputStream();
            PcapWriter pipe = new PcapWriter(input, ByteOrder.LITTLE_ENDIAN, true, PcapWriter.ETHERNET, 64);
            for (int packet = 0; packet < flood.packets(); packet++) {
                pipe.write(flood.nanosOf(packet), flood.frameOf(packet));
            }
            pipe.flush();
            Await.until(() -> descriptorsIn(spill, run.process.pid()).size() == 1);
            Path descriptor = descriptorsIn(spill, run.process.pid()).getFirst();
            Await.until(() -> Files.size(descriptor) > 1 << 20);
            assertThat(Files.readSymbolicLink(descriptor).toString()).endsWith("(deleted)");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor)))
                    .isEqualTo("rw-------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(spill)))
                    .isEqualTo("rwx------");
            run.signal("KILL");
            assertThat(run.status()).isEqualTo(128 + 9);
        }
        assertThat(spill).isEmptyDirectory();
    }

    @Test
    void aQueryPastItsQuotaSaysWhyAndLeavesNoFileOpen() throws IOException {
        assumeThat(Path.of("/proc/self/fd")).exists();
        Path file = directory.resolve("flood.pcap");
        Path spill = directory.resolve("spill");
        new Flood(100_000, 50_000, 1).write(file);
        Invocation run = Invocation.of(
                "run", "-r", file, "--memory", "1m", "--spill", spill, "--spill-quota", "2m", "-e", FIVE_TUPLES);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("spill quota of 2048 KiB; raise --spill-quota or --memory");
        assertThat(descriptorsIn(spill, ProcessHandle.current().pid())).isEmpty();
        for (Path wrong : List.of(file, file.resolve("below"))) {
            assertThat(Invocation.of("run", "-r", file, "--spill", wrong, "-e", FIVE_TUPLES)
                            .err())
                    .contains("cannot spill to " + wrong);
        }
    }

    private static List<Path> descriptorsIn(Path spill, long pid) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(spill)) {
                        found.add(descriptor);
                    }
                } catch (NoSuchFileException closed) {
                    // It was closed after the listing.
                }
            }
        }
        return found;
    }
}
