package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under the smallest budget, queries spill, and give the rows of ample memory in the same order. */
@Timeout(120)
class SpillTest {
    private static final int PACKETS = 50_000;
    private static final long BUDGET_BYTES = Settings.MIN_MEMORY_BYTES;
    private static final String TEXT = "string(sequence_number) || string(srcIP)";

    @TempDir
    static Path directory;

    private static Path trace;

    /** The rows as one number, which depends on their order. */
    private record Outcome(long rows, long digest, Summary summary) {}

    @BeforeAll
    static void generate() throws IOException {
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, PACKETS, 1);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 6));
    }

    static Stream<String> everyKindOfJoin() {
        return Stream.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "SEMI JOIN", "ANTI JOIN");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomAggregatesAgree(long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        String window = pick(random, "", "time / 100, ", "time / 150, time / 100, ", "0 - time / 100, ");
        String keys = pick(random, "srcIP, sequence_number", TEXT + ", vlan", "srcPort, len, ack_number * 0.5");
        String aggregates = pick(random, "count(*), sum(len)", "min(" + TEXT + "), last(destIP), avg(len)")
                + pick(
                        random,
                        "",
                        ", count(DISTINCT ttl)",
                        // A quantile of over 400 values is randomised, and the packets that are not TCP make such
                        // groups.
                        ", approx_count_distinct(ttl), quantile_of(len, 0.5) FILTER (WHERE sequence_number > 0)",
                        ", cat_aggr('-', string(len)), count_diff(len)");
        assertAgrees("SELECT " + window + keys + ", " + aggregates + " FROM IP GROUP BY " + window + keys);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomSortsAgree(long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(-seed);
        String columns = "time / 120 AS tb, srcIP, vlan, len, " + TEXT + " AS text, count(*) AS n";
        String order = pick(random, "len", "vlan NULLS FIRST, srcIP DESC", "text DESC", "len * 0.5 DESC, text");
        assertAgrees(pick(
                        random,
                        "SELECT timestamp, srcIP, vlan, len, " + TEXT + " AS text FROM IP",
                        "SELECT " + columns + " FROM IP GROUP BY 1, 2, 3, 4, 5")
                + " ORDER BY " + order + pick(random, "", " LIMIT 7000", " LIMIT 9000 OFFSET 3000"));
    }

    @ParameterizedTest
    @MethodSource("everyKindOfJoin")
    void randomJoinsAgree(String kind) throws IOException {
        SplittableRandom random = new SplittableRandom(kind.hashCode());
        String input = "(SELECT time, timestamp, srcPort, destIP, len, vlan, ack_number, sequence_number, " + TEXT
                + " AS text FROM TCP)";
        String select = "SELECT A.timestamp, A.text" + (kind.matches("SEMI.*|ANTI.*") ? "" : ", B.timestamp, B.text");
        for (String window : List.of(
                "A.time / 100 = B.time / 100",
                "B.timestamp BETWEEN A.timestamp - 60000000000 AND A.timestamp + 40000000000")) {
            String key = pick(
                    random,
                    "A.ack_number = B.sequence_number",
                    "A.text = B.text AND A.vlan = B.vlan",
                    "A.srcPort = B.srcPort AND A.destIP = B.destIP AND A.len < B.len - 1300");
            assertAgrees(select + " FROM " + input + " A " + kind + " " + input + " B ON " + window + " AND " + key);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT srcIP, sequence_number FROM TCP",
                "SELECT count(DISTINCT sequence_number), count(DISTINCT " + TEXT + "), count(*) FROM TCP",
                "SELECT srcIP, srcPort, approx_count_distinct(len), quantile_of(len, 1) FROM IP"
                        + " WHERE len > 1000 GROUP BY 1, 2",
                "SELECT srcPort, srcIP, cat_aggr(',', " + TEXT + ") FROM TCP WHERE srcPort > 9000 GROUP BY 1, 2",
                "SELECT session_start, session_end, srcIP, len, count(*), max(" + TEXT
                        + ") FROM IP GROUP BY srcIP, len, SESSION(time, 80, 100)",
                "SELECT session_start, srcPort, len, count(DISTINCT ttl), count_diff(srcIP) FROM IP"
                        + " GROUP BY srcPort, len, SESSION(time, 60)",
                "SELECT window_end, srcIP, len, count(*), max(" + TEXT
                        + ") FROM IP [RANGE 130 SECONDS SLIDE 50 SECONDS] GROUP BY srcIP, len",
                "SELECT window_end, timestamp, " + TEXT + " FROM IP [RANGE 200 SECONDS SLIDE 100 SECONDS]",
                "SELECT DSTREAM window_end, srcIP, sequence_number FROM TCP [RANGE 200 SECONDS SLIDE 100 SECONDS]",
                "SELECT srcIP, srcPort, second_moment(len), relative_quantile(len, 0.5), width_histogram(len, 2) FROM"
                        + " IP WHERE len > 1000 GROUP BY 1, 2",
                // Rows wait for the end of their slide, and for a slower window.
                "SELECT A.len, B.len FROM (SELECT * FROM UDP WHERE len = 99) A [NOW] LEFT JOIN IP B"
                        + " [ROWS 3 SLIDE 200 SECONDS] ON A.len < B.len",
                "SELECT string(A.srcIP), B.n FROM IP A [NOW] JOIN (SELECT time / 200 * 200 AS time, count(*) AS n"
                        + " FROM IP GROUP BY 1) B [ROWS 1] ON A.len < B.n",
                // One key has all right rows.
                "SELECT A.timestamp, B.timestamp, string(B.srcIP) FROM (SELECT * FROM IP WHERE len = 99"
                        + " AND srcPort = 443) A JOIN IP B ON A.time / 200 = B.time / 200"
                        + " AND A.ipversion = B.ipversion AND (A.srcPort + B.len) % 16 = 3",
                "SELECT A.timestamp FROM IP A SEMI JOIN IP B ON A.time / 200 = B.time / 200"
                        + " AND A.ipversion = B.ipversion AND A.srcIP <> B.srcIP",
                "SELECT count(*), count(A.srcIP), count(B.srcIP), sum(A.len * B.len) FROM TCP A FULL JOIN TCP B"
                        + " ON A.ack_number = B.sequence_number",
                "SELECT tb, srcPort, count(X), last("
                        + "string(X.destIP)), count(DISTINCT X.len) FROM IP WHERE len > 1400"
                        + " GROUP BY time / 100 AS tb, srcPort : X SUCH THAT X.time / 100 + 1 = tb"
                        + " AND X.destPort = srcPort"
            })
    void otherStateAgrees(String gsql) throws IOException {
        assertAgrees(gsql);
    }

    @Test
    void anUnboundedWindowFailsAtItsBudget() {
        assertThatThrownBy(() -> run("SELECT count(*) FROM TCP [RANGE UNBOUNDED] GROUP BY sequence_number", small()))
                .hasMessageContaining("memory budget");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROWS 70 SLIDE 1 DAY", "PARTITION BY timestamp % 7 ROWS 10 SLIDE 1 DAY"})
    void aWindowOfRowsKeepsNoGroupThatHasLeftItWithinASlide(String window) throws IOException {
        String gsql = "SELECT count(DISTINCT timestamp) FROM IP [" + window + "]";
        assertThat(Runs.rows(List.of(trace), small(), gsql)).containsExactly(List.of(70L));
    }

    @Test
    void aStepThatTwoQueriesShareFailsForBoth() throws IOException {
        try (Tapscope tapscope = Tapscope.open(List.of(trace), small().withSpillQuotaBytes(1 << 20))) {
            for (int least = 0; least < 2; least++) {
                tapscope.add("SELECT count(*) AS n FROM IP GROUP BY non_temporal(timestamp), " + TEXT + " HAVING n > "
                                + least)
                        .subscribe(_ -> {});
            }
            assertThatThrownBy(tapscope::run).hasMessageContainingAll("query1 stopped", "query2 stopped");
        }
    }

    @Test
    void aQueryMayHaveABudgetOfItsOwn() throws IOException {
        String gsql = "SELECT DISTINCT srcIP, sequence_number FROM TCP";
        Outcome own = run("DEFINE { memory 1m; } " + gsql, Settings.defaults());
        assertThat(own.summary.totals().spilledBytes).isPositive();
        assertThat(own.summary.peakStateBytes()).isLessThanOrEqualTo(1 << 20);
        assertThat(own.digest).isEqualTo(run(gsql, Settings.defaults()).digest);
    }

    @Test
    void oneLargeQueryAmongManySmallOnesGetsWhatTheyLeave() throws IOException {
        long[] rows = new long[257];
        Settings settings =
                Settings.defaults().withMemoryBytes(128 << 20).withThreads(2).withChunkBytes(1 << 18);
        try (Tapscope tapscope = Tapscope.open(List.of(trace), settings)) {
            tapscope.add("SELECT timestamp, srcIP, destIP FROM IP ORDER BY len").subscribe(_ -> rows[256]++);
            IntStream.range(0, 256)
                    .forEach(i -> tapscope.add("SELECT count(*) FROM IP WHERE len % 256 = " + i + " GROUP BY time / 60")
                            .subscribe(row -> rows[i] += row.getLong(0)));
            Summary summary = tapscope.run();
            assertThat(summary.threads()).isEqualTo(2);
            assertThat(summary.totals().spilledBytes).isZero();
        }
        assertThat(LongStream.of(rows).limit(256).sum()).isEqualTo(PACKETS).isEqualTo(rows[256]);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT time / 100, srcIP, sequence_number, count(*) FROM IP GROUP BY 1, 2, 3",
                "SELECT A.time / 100, A.srcIP, B.srcIP FROM TCP A JOIN TCP B ON A.time / 100 = B.time / 100"
                        + " AND A.ack_number = B.sequence_number"
            })
    void aSpilledWindowClosesOnTimeIsReadOnceAndGivesItsRoomBack(String gsql) throws IOException {
        Path counts = Path.of("/proc/thread-self/io");
        assumeThat(counts).exists();
        long spilledBytes = run(gsql, small()).summary.totals().spilledBytes;
        long[] clockSeconds = {0};
        long[] latestDelay = {0};
        // Less than all windows need together.
        try (Tapscope tapscope = Tapscope.open(List.of(trace), small().withSpillQuotaBytes(spilledBytes * 2 / 3))) {
            Query query = tapscope.add(gsql);
            query.subscribe(row ->
                    latestDelay[0] = Math.max(latestDelay[0], clockSeconds[0] - 100 * (row.getLong(0) + 1)));
            query.subscribeToBatches(new Receiver<>() {
                @Override
                public void accept(TupleBatch batch) {}

                @Override
                public void accept(Command command) {
                    if (command instanceof Command.Heartbeat beat) {
                        clockSeconds[0] = beat.clockNanos() / Runs.SECOND;
                    }
                }
            });
            long before = bytesRead(counts);
            tapscope.run();
            assertThat(bytesRead(counts) - before).isBetween(spilledBytes / 2, 2 * spilledBytes);
        }
        assertThat(clockSeconds[0]).isGreaterThan(Trace.START_SECONDS + 100);
        assertThat(latestDelay[0])
                .as("seconds by which a window's rows followed its end")
                .isZero();
    }

    @Test
    void aQueryFailsClearlyIfItsDirectoryIsGone() throws IOException {
        Path spill = directory.resolve("gone");
        try (Tapscope tapscope = Tapscope.open(List.of(trace), small().withSpillDirectory(spill))) {
            tapscope.add("SELECT DISTINCT srcIP, sequence_number FROM TCP").subscribe(_ -> {});
            tapscope.add("SELECT time FROM IP LIMIT 1")
                    .subscribe(_ -> spill.toFile().delete());
            assertThatThrownBy(tapscope::run)
                    .hasMessageContaining("cannot spill to " + spill + ": no such directory")
                    .hasMessageContaining("name another directory with --spill");
        }
    }

    private static void assertAgrees(String gsql) throws IOException {
        Outcome ample = run(gsql, Settings.defaults());
        Outcome spilled = run(gsql, small());
        assertThat(ample.summary.totals().spilledBytes).as(gsql).isZero();
        assertThat(spilled.summary.totals().spilledBytes).as(gsql).isPositive();
        assertThat(spilled.rows).as(gsql).isPositive().isEqualTo(ample.rows);
        assertThat(spilled.digest).as(gsql).isEqualTo(ample.digest);
        // The buffers of a join are a good part of so small a budget.
        assertThat(spilled.summary.peakStateBytes())
                .as(gsql)
                .isLessThan(gsql.contains("JOIN") ? 2 * BUDGET_BYTES : BUDGET_BYTES * 9 / 8);
    }

    private static Settings small() {
        return Settings.defaults()
                .withMemoryBytes(BUDGET_BYTES)
                .withChunkBytes(1 << 15)
                .withSpillDirectory(directory);
    }

    private static Outcome run(String gsql, Settings settings) throws IOException {
        long[] totals = new long[2];
        try (Tapscope tapscope = Tapscope.open(List.of(trace), settings)) {
            tapscope.add(gsql).subscribe(row -> {
                totals[0]++;
                totals[1] = 1_000_003 * totals[1] + row.values().hashCode();
            });
            Summary summary = tapscope.run();
            return new Outcome(totals[0], totals[1], summary);
        }
    }

    /** By this thread, which is the high-level one of a run. Captures are mapped, and so do not count. */
    private static long bytesRead(Path counts) throws IOException {
        return Long.parseLong(Files.readAllLines(counts).getFirst().replaceAll("\\D", ""));
    }

    private static String pick(SplittableRandom random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
