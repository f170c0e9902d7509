package io.tapscope.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapscope.appliance.control.ReadyQueries;
import io.tapscope.cluster.merge.Gate;
import io.tapscope.cluster.merge.Result;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.Quotas;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.SpillSpace;
import io.tapscope.rts.Distributed;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Taps and tasks that take turns at random, and are killed at random, against one run over all the captures. */
class ClusterAgreementTest {
    private static final int SEEDS = Integer.getInteger("seeds", 2);
    private static final String HANDSHAKES = """
             TCP A ON A.srcIP = S.destIP AND A.destIP = S.srcIP AND A.srcPort = S.destPort AND A.destPort = S.srcPort
             AND A.SYN AND A.ACK AND A.timestamp BETWEEN S.timestamp AND S.timestamp + 1000000000
            WHERE S.SYN AND NOT S.ACK""";

    @TempDir
    static Path directory;

    private static List<Path> captures;
    private long bytes;

    /** The last has the times of the others, so that packets tie. */
    @BeforeAll
    static void writeCaptures() throws IOException {
        captures = Stream.of("a", "b", "c", "d")
                .map(name -> directory.resolve(name + ".pcap"))
                .toList();
        Trace.write(captures.subList(0, 3), 24_000, 1);
        Trace.write(captures.getLast(), 6_000, 2);
    }

    static Stream<String> queries() throws IOException {
        return Stream.of(
                "SELECT tb, srcIP, count(*), sum(len), avg(ttl), min(destIP) FROM IP GROUP BY time/60 AS tb, srcIP",
                "SELECT count(*), sum(len), max(timestamp) FROM IP",
                "SELECT count(*), sum(len) FROM IP WHERE ttl = 1",
                "SELECT tb, first(srcIP), last(len), first(ttl) FILTER (WHERE SYN) FROM TCP GROUP BY time/2 AS tb",
                "SELECT tb, protocol, count(DISTINCT srcIP), count(DISTINCT destPort), count(*) FROM IP"
                        + " GROUP BY time/100 AS tb, protocol",
                "SELECT tb, protocol, vlan, count(*) FROM IP GROUP BY time/60 AS tb, ROLLUP(protocol, vlan)",
                "SELECT tb, iface, count(*) n FROM IP GROUP BY time/10 AS tb, iface HAVING n > 190",
                "SELECT tb, max(n), count(*) FROM (SELECT t, srcIP, count(*) n FROM IP GROUP BY time/10 AS t, srcIP)"
                        + " GROUP BY t/6 AS tb",
                "SELECT timestamp, srcIP, len, TCP_data FROM TCP WHERE len > 1400",
                "SELECT timestamp, srcIP FROM IP LIMIT 3000 OFFSET 2990",
                "SELECT timestamp, srcIP, len FROM IP ORDER BY len DESC LIMIT 20",
                "SELECT time, srcIP FROM TCP WHERE SYN UNION ALL SELECT time, destIP FROM UDP WHERE destPort = 53",
                "SELECT tb, count(*) FROM TCP GROUP BY time/10 AS tb UNION ALL SELECT tb, count(*) FROM UDP"
                        + " GROUP BY time/10 AS tb",
                "SELECT S.time, S.srcIP, A.timestamp - S.timestamp FROM TCP S JOIN" + HANDSHAKES,
                "SELECT S.time, S.srcIP, A.timestamp - S.timestamp FROM TCP S LEFT JOIN" + HANDSHAKES,
                "SELECT S.time, S.srcIP FROM TCP S ANTI JOIN" + HANDSHAKES,
                "SELECT tb, count(*), avg(A.timestamp - S.timestamp) FROM TCP S JOIN" + HANDSHAKES
                        + " GROUP BY S.time/60 AS tb",
                "SELECT S.srcIP, A.timestamp - S.timestamp AS rtt FROM TCP S JOIN" + HANDSHAKES
                        + " ORDER BY rtt DESC LIMIT 7",
                "SELECT T.timestamp, U.timestamp, T.srcIP FROM (SELECT * FROM TCP WHERE FIN) T"
                        + " FULL JOIN (SELECT * FROM UDP WHERE len < 99) U"
                        + " ON T.srcIP = U.srcIP AND T.time/5 = U.time/5",
                "SELECT T.timestamp, U.timestamp FROM TCP T JOIN UDP U ON U.timestamp BETWEEN T.timestamp"
                        + " AND T.timestamp + 30000000 WHERE T.FIN",
                "DEFINE { query_name sent; } SELECT tb, srcIP, sum(len) b FROM IP GROUP BY time/30 AS tb, srcIP;"
                        + " DEFINE { query_name got; }"
                        + " SELECT tb, destIP, sum(len) b FROM IP GROUP BY time/60 AS tb, destIP;"
                        + " SELECT S.tb, srcIP, S.b, G.b FROM sent S JOIN got G ON srcIP = destIP AND S.tb/2 = G.tb",
                "SELECT window_end, protocol, count(*), max(len) FROM IP [RANGE 50 SECONDS SLIDE 15 SECONDS]"
                        + " GROUP BY window_end, protocol",
                "SELECT window_end, timestamp FROM UDP [RANGE 9 SECONDS SLIDE 4 SECONDS] WHERE len < 70",
                "SELECT DSTREAM srcIP FROM UDP [RANGE 20 SECONDS SLIDE 5 SECONDS]",
                "SELECT timestamp, lag(len) OVER (PARTITION BY srcIP ORDER BY time WITHIN 7) FROM UDP",
                ReadyQueries.text("top-talkers"),
                "DEFINE { routing symmetric; } SELECT tb, count(*) FROM defrag(UDP) GROUP BY time/60 AS tb",
                "SELECT tb, srcIP, sum(len) b, min(ttl) FROM IP GROUP BY time/60 AS tb, srcIP ORDER BY b DESC LIMIT 5",
                "SELECT tb, srcPort, count(*) n FROM TCP GROUP BY time/10 AS tb, srcPort"
                        + " ORDER BY n DESC LIMIT 12 OFFSET 2",
                "SELECT string(destIP) s, count(*) n FROM IP GROUP BY s ORDER BY n DESC, s LIMIT 3",
                "SELECT tb, sequence_number, count(*) n FROM TCP GROUP BY time/99 AS tb, sequence_number"
                        + " ORDER BY n DESC LIMIT 4",
                "SELECT tb, srcIP, sum(len) b FROM IP GROUP BY time/60 AS tb, srcIP HAVING count(*) < 50"
                        + " ORDER BY b DESC LIMIT 5",
                "SELECT tb, srcIP, sum(len) b FROM IP GROUP BY time/60 AS tb, srcIP ORDER BY b LIMIT 5");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesTheRowsOfOneRun(String gsql) throws Exception {
        List<String> expected = oneRun(gsql);
        assertThat(expected).isNotEmpty();
        for (int seed = 0; seed < SEEDS; seed++) {
            assertThat(simulate(gsql, new Random(seed), true))
                    .as("seed " + seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void sketchesStayWithinTheirBounds() throws Exception {
        String grouped = " FROM TCP GROUP BY time/100 AS tb";
        List<String> exact = oneRun("SELECT count(DISTINCT sequence_number), count(*)" + grouped);
        List<String> merged = simulate(
                "SELECT approx_count_distinct(sequence_number), quantile_of(timestamp % 100000000000, 0.25)" + grouped,
                new Random(1),
                true);
        assertThat(merged).hasSameSizeAs(exact);
        for (int i = 0; i < exact.size(); i++) {
            assertThat(Double.parseDouble(merged.get(i).split(",")[0]))
                    .isCloseTo(Double.parseDouble(exact.get(i).split(",")[0]), withinPercentage(5));
            assertThat(Double.parseDouble(merged.get(i).split(",")[1])).isCloseTo(25e9, within(2e9));
        }
        assertThat(simulate("SELECT tb, top_k(destPort, 2)" + grouped, new Random(2), true).stream()
                        .map(line -> line.split(",")[1]))
                .containsExactly("443", "80", "443", "80", "443", "80");
    }

    @Test
    void quotasKeepUnpopularKeysAtTheTaps() throws Exception {
        String all = "SELECT srcIP, srcPort, sum(len) b FROM IP GROUP BY srcIP, srcPort ORDER BY b DESC";
        List<String> ranked = simulate(all, new Random(1), false);
        long whole = bytes;
        assertThat(simulate(all + " LIMIT 3", new Random(1), false)).isEqualTo(ranked.subList(0, 3));
        assertThat(bytes).isLessThan(whole / 10);
    }

    private static List<String> oneRun(String gsql) {
        List<Object> words = new ArrayList<>(List.of("run", "-e", gsql));
        captures.forEach(capture -> words.addAll(List.of("-r", capture)));
        return KafkaRig.tapscope(words.toArray()).rows().stream().skip(1).toList();
    }

    private List<String> simulate(String gsql, Random random, boolean fails) throws Exception {
        Distributed query = Simulation.distribute(gsql);
        long memory = random.nextBoolean() ? 7 << 20 : 1 << 30;
        Budget budget = new Budget(memory).part(memory, new SpillSpace(directory, Long.MAX_VALUE));
        try (Simulation job = new Simulation(query, captures.size(), Gate.FOR_EVER, budget)) {
            List<Replay> taps = new ArrayList<>();
            for (Path capture : captures) {
                taps.add(new Replay(gsql, capture, taps.size(), query.plan().topK(), job, random));
            }
            for (int turn = 0, failures = fails ? 6 : 0; !job.hasEnded(); turn++) {
                assertThat(turn).isLessThan(1_000_000);
                int tap = random.nextInt(taps.size());
                int event = random.nextInt(100);
                if (event < 40) {
                    taps.get(tap).work();
                } else if (event < 90) {
                    job.read(tap);
                } else if (event < 95) {
                    job.pass(random.nextInt(100));
                } else if (event < 97) {
                    job.checkpoint();
                } else if (event == 97 && failures-- > 0) {
                    job.restart(1 + random.nextInt(3));
                } else if (event == 98 && failures-- > 0) {
                    taps.get(tap).restart();
                } else if (fails && random.nextInt(10) == 0) {
                    taps.get(tap).runOutOfRoom();
                }
            }
            job.checkpoint();
            job.restart(1);
            job.pass(1);
            assertThat(job.results).filteredOn(Result::endsAll).hasSize(1);
            taps.forEach(Replay::stop);
            bytes = job.fromTaps.stream()
                    .flatMap(List::stream)
                    .mapToLong(record -> record.length)
                    .sum();
            return job.lines();
        }
    }

    /** A tap that starts from the beginning each time, and then cuts its rows into other messages. */
    private static final class Replay {
        private final Callable<List<Message>> run;
        private final int number;
        private final TopK topK;
        private final Simulation job;
        private List<Message> messages;
        private Quotas quotas;
        private int next;

        Replay(String gsql, Path capture, int number, TopK topK, Simulation job, Random random) throws Exception {
            this.number = number;
            this.topK = topK;
            this.job = job;
            run = () -> Simulation.replay(
                    gsql,
                    Map.of(),
                    Source.files(List.of(capture)),
                    Settings.defaults().withChunkBytes(random.nextInt(20_000, 90_000)));
            restart();
        }

        void restart() throws Exception {
            stop();
            messages = run.call();
            next = 0;
            quotas = topK == null ? null : new Quotas(topK, message -> job.publish(number, message));
            job.toTaps.get(number).clear();
        }

        void work() throws IOException {
            Message asked = job.toTaps.get(number).poll();
            if (asked != null) {
                quotas.answer(asked);
            } else if (next < messages.size() && quotas == null) {
                job.publish(number, messages.get(next++));
            } else if (next < messages.size()) {
                quotas.accept(messages.get(next), next++);
            }
        }

        void runOutOfRoom() throws IOException {
            if (quotas != null) {
                quotas.releaseDownTo(quotas.heldBytes() / 2);
            }
        }

        void stop() {
            if (quotas != null) {
                quotas.close();
            }
        }
    }
}
