package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.RandomExpressions.Both;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever queries share, each gives the rows that it gives alone. */
@Timeout(300)
class SharingTest {
    private static final int QUERIES = 90;
    private static final int PACKETS = 2000;

    @TempDir
    Path directory;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomSetsOfQueriesAgreeWithDuckDbAndWithEachAlone(long seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        try (Connection duck = Duck.open()) {
            List<Path> files =
                    RandomPackets.write(directory, duck, random, PACKETS, RandomPackets.Order.values()[(int) seed % 3]);
            duck.createStatement().execute("CREATE VIEW seen AS FROM p");
            List<Both> queries = new ArrayList<>();
            while (queries.size() < QUERIES * (seed % 2 + 1)) {
                Both query = random.nextInt(6) == 0
                        ? new RandomQueries(random).next("")
                        : new RandomAggregates(random).next(Both.same("TRUE"), false);
                if (!query.gsql().contains("query_name")) {
                    queries.addAll(Collections.nCopies(random.nextInt(10) == 0 ? 2 : 1, query));
                }
            }
            List<String> texts = queries.stream().map(Both::gsql).toList();
            Settings divided =
                    Settings.defaults().withThreads(1 + random.nextInt(3)).withChunkBytes(200 + random.nextInt(40_000));
            Outcome shared = run(files, divided, texts);
            Outcome alone = run(files, divided.withSharing(false), texts);
            for (int i = 0; i < queries.size(); i++) {
                assertThat(Duck.comparableRows(shared.rows.get(i)))
                        .as(texts.get(i))
                        .isEqualTo(Duck.rows(duck, queries.get(i).duck()));
                assertThat(shared.rows.get(i)).as(texts.get(i)).isEqualTo(alone.rows.get(i));
            }
            assertThat(shared.summary.totals().shared).isGreaterThan(10L * PACKETS);
            assertThat(alone.summary.totals().shared).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void queriesThatComeAndGoSeeJustThePacketsBetween(long seed) throws Exception {
        SplittableRandom random = new SplittableRandom(-seed);
        try (Connection duck = Duck.open();
                FedServer fed = new FedServer(directory.resolve("state"))) {
            Path file = RandomPackets.write(directory, duck, random, PACKETS, RandomPackets.Order.SORTED)
                    .getFirst();
            ByteBuffer records = ByteBuffer.wrap(Files.readAllBytes(file))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .position(24);
            List<Standing> all = new ArrayList<>();
            int sent = 0;
            while (records.hasRemaining()) {
                edit(fed, all, sent, random);
                for (int count = random.nextInt(40); count > 0 && records.hasRemaining(); count--, sent++) {
                    long nanos = records.getInt() * Runs.SECOND + records.getInt();
                    byte[] frame = new byte[records.getInt()];
                    records.position(records.position() + Integer.BYTES).get(frame);
                    fed.write(nanos, Frame.payload(frame));
                }
                fed.awaitCapture();
            }
            assertThat(fed.server.stats().totals().shared).isPositive();
            fed.close();
            for (Standing query : all) {
                duck.createStatement()
                        .execute("CREATE OR REPLACE VIEW seen AS SELECT *, " + query.least
                                + " AS least FROM (SELECT *, row_number() OVER (ORDER BY pos) - 1 AS n FROM p"
                                + " WHERE pos < "
                                + PACKETS + ") WHERE n >= " + query.from + " AND n < " + query.to);
                assertThat(Duck.comparableRows(FedServer.drain(query.watch)))
                        .as(query.text.gsql())
                        .isEqualTo(Duck.rows(duck, query.text.duck()));
            }
        }
    }

    @Test
    void aFinerGroupingFeedsCoarserOnesOnlyWhileThatIsCheaper() throws IOException {
        List<String> queries = Stream.of("srcIP, destPort", "srcIP", "destPort")
                .map(keys -> "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM UDP GROUP BY time, " + keys + ")")
                .toList();
        int packets = 400_000;
        for (int sources : List.of(100, packets)) {
            List<Path> file = List.of(datagrams(
                    packets,
                    i -> Frame.payload(0)
                            .udp(1, i % 7)
                            .ip(ByteBuffer.allocate(4).putInt(i % sources).array(), new byte[4], 64)));
            Outcome shared = run(file, Settings.defaults().withThreads(1), queries);
            assertThat(shared.rows).isEqualTo(run(file, Settings.defaults().withSharing(false), queries).rows);
            assertThat(shared.summary.totals().shared)
                    .as("with %d sources", sources)
                    .matches(count -> sources == packets ? count > 0 && count < packets : count == 3L * packets);
        }
    }

    @Test
    void equalSubPlansRunOnce() throws IOException {
        List<Path> file =
                List.of(datagrams(1000, i -> Frame.payload(0).udp(i % 3, 2).ip("10.0.0.1", "10.0.0.2")));
        String groups = "SELECT srcPort, count(*) AS n FROM UDP GROUP BY srcPort HAVING ";
        Outcome outcome =
                run(file, Settings.defaults(), List.of(groups + "n > 333", groups + "n <= 333", groups + "n > 333"));
        assertThat(outcome.rows).hasToString("[[[0, 334]], [[1, 333], [2, 333]], [[0, 334]]]");
        assertThat(outcome.summary.nodes())
                .extracting(NodeStatus::name)
                .filteredOn(name -> !name.contains("#out"))
                .containsExactly("query1#1", "query1#2", "query1", "query2");
    }

    @Test
    void aSelectiveConditionMovesToTheFrontAndTheRowsStay() throws IOException {
        List<Path> file = List.of(
                datagrams(300_000, i -> Frame.payload(0).udp(i % 1000, 2).ip("10.0.0.1", "10.0.0.2")));
        Outcome outcome = run(
                file,
                Settings.defaults().withThreads(1),
                List.of("SELECT count(*) FROM UDP WHERE ttl > 0 AND len > 0 AND srcPort % 1000 = 7"));
        assertThat(outcome.rows).hasToString("[[[300]]]");
        assertThat(outcome.summary.totals().reorderings).isPositive();
    }

    /** A query of a server, with the packets that it saw and an expression for its parameter's value at each. */
    private static final class Standing {
        String name;
        Both text;
        Watch watch;
        String least = "0";
        int from;
        int to = Integer.MAX_VALUE;
    }

    private static void edit(FedServer fed, List<Standing> all, int sent, SplittableRandom random) throws IOException {
        List<Standing> running =
                all.stream().filter(query -> query.to == Integer.MAX_VALUE).toList();
        int choice = running.size() < 3 ? 0 : random.nextInt(8);
        Standing query = choice < 4 ? new Standing() : running.get(random.nextInt(running.size()));
        if (choice < 4) {
            query.name = "q" + all.size();
            query.from = sent;
            query.text = new RandomAggregates(random).next(new Both("len >= $least", "len >= least"), true);
            fed.submit(query.name, "PARAM { least int = 0; } " + query.text.gsql());
            query.watch = fed.server.watch(query.name, From.OLDEST);
            all.add(query);
        } else if (choice == 4) {
            query.to = sent;
            fed.server.drop(query.name);
        } else if (choice == 5) {
            fed.server.peek(query.name);
        } else {
            int least = 50 + random.nextInt(50);
            query.least = "if(n < " + sent + ", " + query.least + ", " + least + ")";
            fed.server.set(query.name, Map.of("least", Integer.toString(least)));
        }
    }

    private record Outcome(List<List<List<Object>>> rows, Summary summary) {}

    private static Outcome run(List<Path> files, Settings settings, List<String> queries) throws IOException {
        List<List<List<Object>>> rows = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(files, settings)) {
            for (String query : queries) {
                List<List<Object>> own = new ArrayList<>();
                rows.add(own);
                tapscope.add(query).subscribe(row -> own.add(row.values()));
            }
            return new Outcome(rows, tapscope.run());
        }
    }

    /** 50,000 a second. */
    private Path datagrams(int count, IntFunction<Frame> datagram) throws IOException {
        Path file = directory.resolve("datagrams.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < count; i++) {
                out.write(Runs.SECOND + i * 20_000L, datagram.apply(i).ethernet());
            }
        }
        return file;
    }
}
