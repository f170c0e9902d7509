package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.tapscope.capture.source.InputChangedException;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TapscopeTest {
    private static final int PACKETS = 400_000;
    private static final String FLOWS =
            "SELECT tb, srcIP, destIP, srcPort, destPort, count(*) AS n FROM IP GROUP BY time/2 AS tb, 2, 3, 4, 5";

    @TempDir
    static Path directory;

    private static Path trace;

    @BeforeAll
    static void generate() throws IOException {
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, PACKETS, 1);
    }

    @Test
    void rowsGiveEachTypeAndAreValidOnlyDuringTheirCall() throws IOException {
        List<Row> kept = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(Files.write(directory.resolve("one"), Runs.capture(1)))) {
            Query query = tapscope.add(
                    "PARAM { s string; } SELECT len, srcIP, srcMAC, $s, 1.5, ~0ULL, DF, vlan FROM IP",
                    Map.of("s", "é"));
            query.subscribe(row -> {
                assertThat(row.values())
                        .containsExactly(
                                72L,
                                IpAddress.parse("10.0.0.1"),
                                "02:00:00:00:00:01",
                                "é",
                                1.5,
                                new BigInteger("18446744073709551615"),
                                false,
                                null);
                assertThat(row.getLong("LEN")).isEqualTo(72);
                assertThatThrownBy(() -> row.getLong("vlan")).hasMessageContaining("NULL");
                assertThatThrownBy(() -> row.getDouble(0)).hasMessageContaining("not a float");
                kept.add(row);
            });
            tapscope.run();
            assertThatThrownBy(tapscope::run).isInstanceOf(IllegalStateException.class);
        }
        assertThatThrownBy(() -> kept.getFirst().get(0)).hasMessageContaining("valid only during");
    }

    @Test
    void aSlowSubscriberLosesNothing() throws IOException {
        long[] rows = {0};
        try (Tapscope tapscope = Tapscope.open(trace)) {
            tapscope.add("SELECT * FROM IP")
                    .subscribe(_ -> LockSupport.parkNanos(rows[0]++ % 100_000 == 0 ? 200_000_000 : 0));
            tapscope.run();
        }
        assertThat(rows[0]).isEqualTo(PACKETS);
    }

    @Test
    void aQueryThatFailsStopsNoOther() throws IOException {
        List<Object> counts = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(
                List.of(trace), Settings.defaults().withMemoryBytes(4 << 20).withSpillQuotaBytes(1 << 20))) {
            tapscope.add("DEFINE { query_name hog; } SELECT count(*) AS n FROM IP GROUP BY non_temporal(timestamp)");
            tapscope.add("SELECT sum(n) FROM hog").subscribe(row -> counts.add("incomplete"));
            tapscope.add("DEFINE { query_name thrower; } SELECT count(*) FROM IP GROUP BY time")
                    .subscribe(_ -> {
                        throw new ArithmeticException("from the subscriber");
                    });
            tapscope.add("SELECT count(*) FROM IP").subscribe(row -> counts.add(row.get(0)));
            assertThatThrownBy(tapscope::run)
                    .hasMessageContaining("query hog stopped: its state outgrew its memory budget and its spill quota")
                    .hasMessageContaining("query thrower stopped: from the subscriber");
        }
        assertThat(counts).containsExactly((long) PACKETS);
    }

    @Test
    void aNamedQueryRunsOnceForAllOfItsReaders() throws IOException {
        long[] totals = new long[2];
        try (Tapscope tapscope = Tapscope.open(trace)) {
            tapscope.add("DEFINE { query_name flows; } " + FLOWS).subscribe(row -> totals[0] += row.getLong("n"));
            tapscope.add("SELECT sum(n) FROM flows").subscribe(row -> totals[1] = row.getLong(0));
            tapscope.add("SELECT * FROM flows LIMIT 1").subscribe(_ -> {});
            assertThat(tapscope.run().nodes()).filteredOn(NodeStatus::lowLevel).hasSize(1);
        }
        assertThat(totals).containsExactly(PACKETS, PACKETS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                FLOWS,
                "SELECT * FROM TCP WHERE FIN",
                "SELECT last(hex(TCP_data)) FROM TCP",
                "SELECT TCP_data FROM TCP ORDER BY ack_number LIMIT 5"
            })
    void stateStaysWithinASmallBudgetForPlainCompressedAndOverlappingFiles(String gsql) throws IOException {
        Path packed = directory.resolve("trace.gz");
        if (!Files.exists(packed)) {
            Files.write(packed, Runs.gzip(Files.readAllBytes(trace)));
        }
        Settings small =
                Settings.defaults().withThreads(1).withMemoryBytes(3 << 20).withChunkBytes(1 << 16);
        assertThat(Runs.rows(List.of(packed, trace), small, gsql))
                .isNotEmpty()
                .isEqualTo(Runs.rows(List.of(trace, trace), Settings.defaults(), gsql));
    }

    @Test
    void aLimitStopsTheReplay() throws IOException {
        Settings settings = Settings.defaults().withMemoryBytes(1 << 20);
        List<List<Object>> rows = new ArrayList<>();
        Summary summary =
                Runs.run(Tapscope.open(Collections.nCopies(20, trace), settings), "SELECT time FROM IP LIMIT 3", rows);
        assertThat(rows).hasSize(3);
        assertThat(summary.packets()).isLessThan(20L * PACKETS);
    }

    @Test
    void aFileThatShrinksWhileMappedIsAnError() throws IOException {
        Path file = Files.copy(trace, directory.resolve("shrinking"));
        try (Tapscope tapscope = Tapscope.open(file)) {
            tapscope.add("SELECT count(*) FROM TCP").subscribe(_ -> {});
            Files.write(file, new byte[0]);
            assertThatThrownBy(tapscope::run)
                    .isInstanceOf(InputChangedException.class)
                    .hasMessageContaining(file + ": the file shrank");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                FLOWS,
                "SELECT srcIP, upper(UDP_data), inner_ttl, vlan FROM Packets"
                        + " WHERE destIP IN '10.0.0.0/8' AND UDP_data LIKE '%'"
                        + " AND NOT regexp_matches(UDP_data, 'a+b')"
            })
    void nothingIsAllocatedPerPacket(String gsql) throws IOException {
        allocatedBytes(gsql, 1);
        double extra = allocatedBytes(gsql, 11) - allocatedBytes(gsql, 1);
        // The smallest object has 16 bytes; what is left is per chunk and per window.
        assertThat(extra / (10 * PACKETS)).isLessThan(1);
    }

    private static long allocatedBytes(String gsql, int copies) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getTotalThreadAllocatedBytes();
        // A small budget makes the replay wait for the times, so that it holds as few rows in one run as in the other.
        try (Tapscope tapscope = Tapscope.open(
                Collections.nCopies(copies, trace),
                Settings.defaults().withThreads(1).withMemoryBytes(32 << 20))) {
            tapscope.add(gsql).subscribe(_ -> {});
            tapscope.run();
        }
        return threads.getTotalThreadAllocatedBytes() - before;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16})
    void aSortedFileNeedsNoMoreMemoryOnManyThreads(int threads) throws IOException {
        Settings settings = Settings.defaults()
                .withThreads(threads)
                .withMemoryBytes(16 << 20)
                .withChunkBytes(1 << 14);
        long[] rows = new long[1];
        try (Tapscope tapscope = Tapscope.open(List.of(trace), settings)) {
            tapscope.add("SELECT * FROM IP").subscribe(_ -> rows[0]++);
            assertThat(tapscope.run().threads()).isEqualTo(threads);
        }
        assertThat(rows[0]).isEqualTo(PACKETS);
    }
}
