package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.offload.option.Offload;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedCardTest {
    private static final String PER_SOURCE =
            "SELECT tb, srcIP, count(*) AS n, sum(len) AS bytes FROM IP GROUP BY time/60 AS tb, srcIP";
    private static final String SMALL_CARD = "memory=64k,buffers=8k,processors=3";
    private static final int SEEDS = Integer.getInteger("seeds", 4);

    @TempDir
    Path directory;

    static Stream<Path> captures() throws IOException {
        try (Stream<Path> files = Files.list(Prerequisites.publicCaptures())) {
            return files.filter(file -> !file.toString().matches(".*\\.(tsv|md|txt)")).sorted().toList().stream();
        }
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(1, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void randomQueriesGiveTheSameRowsOnPublicCaptures(Path capture) throws IOException {
        HeaderTraffic random =
                new HeaderTraffic(capture.getFileName().toString().hashCode());
        for (int i = 0; i < SEEDS; i++) {
            agree(capture, "mhz=88", "-e", random.query("time / 7"));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueriesGiveTheSameRowsOnDamagedFramesInAnyOrder(int seed) throws IOException {
        HeaderTraffic random = new HeaderTraffic(seed);
        Path file = varied(random);
        int spared = 0;
        for (int i = 0; i < 30; i++) {
            String gsql = random.query(i % 2 == 0 ? "time / 7" : "time / $p");
            spared += number(agree(file, i % 3 == 0 ? SMALL_CARD : "mhz=88", "-e", gsql), "packets_to_host") < 1500
                    ? 1
                    : 0;
        }
        assertThat(spared).isGreaterThan(12);
    }

    @Test
    void everyHeaderFieldIsReadAsOnTheHost() throws IOException {
        Path file = varied(new HeaderTraffic(0));
        for (Field field : Fields.columns()) {
            if (!field.needsWholeFrame() && !field.name().equals("timestamp")) {
                String gsql = "SELECT k, count(*) FROM Packets GROUP BY \"" + field.name() + "\" AS k";
                assertThat(number(agree(file, "mhz=88", "-e", gsql), "packets_to_host"))
                        .as(gsql)
                        .isLessThan(1000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "udp port 53 or (vlan 1 and tcp)",
                "tcp[tcpflags] & (tcp-syn|tcp-ack) = tcp-syn",
                "ip[2:2] - ((ip[0] & 0xf) << 2) > 100 and not net 10.0.0.0/24",
                "udp and ether[200] = 0",
                "ip[8] / ip[1] > 0 or ip[8] << ip[9] = 4096 or -ip[8] % 7 = 3",
                "ip6 protochain 6"
            })
    void aFilterComposesWithIt(String filter) throws IOException {
        Prerequisites.tool("tcpdump");
        assertThat(number(
                        agree(varied(new HeaderTraffic(1)), "mhz=88", "--filter", filter, "-e", PER_SOURCE), "packets"))
                .isPositive();
    }

    @Test
    void aPacketThatOneQueryNeedsIsCountedOnceByAllAndByCaptureStats() throws IOException {
        String gsql = "DEFINE { query_name a; } " + PER_SOURCE
                + "; DEFINE { query_name b; } SELECT time, TCP_data FROM TCP WHERE destPort = 80;"
                + " SELECT n, bytes FROM a UNION ALL SELECT time, length(TCP_data) FROM b"
                + " UNION ALL SELECT packets, bytes + skipped FROM CaptureStats ORDER BY 1, 2";
        assertThat(number(agree(varied(new HeaderTraffic(2)), "mhz=88", "-e", gsql), "packets_to_host"))
                .isBetween(200L, 1200L);
    }

    @Test
    void aSmallerTableEvictsMoreAndASlowerCardSustainsLess() throws IOException {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 50_000, 1);
        JsonObject small = agree(trace, SMALL_CARD, "-e", PER_SOURCE);
        JsonObject large = agree(trace, "memory=32m,processors=3,mhz=880", "-e", PER_SOURCE);
        assertThat(number(large, "evictions")).isZero();
        assertThat(number(large, "packets_to_host")).isLessThan(50);
        assertThat(number(small, "evictions")).isGreaterThan(10_000);
        assertThat(number(small, "bytes_to_host")).isGreaterThan(number(large, "bytes_to_host"));
        assertThat((double) number(large, "sustainable_packets_per_second"))
                .isCloseTo(3 * 880e6 / large.get("cycles_per_packet").getAsDouble(), within(1.0))
                .isGreaterThan(10 * number(small, "sustainable_packets_per_second"));
    }

    /** The packets come a microsecond apart, which is faster than the card. */
    @Test
    void aPacedRunDropsWhatTheCardCannotTakeAndAPlainReplayDoesNot() throws IOException {
        Path file = directory.resolve("burst.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < 100_000; i++) {
                out.write(1_000_000_000L + i * 1000L, Live.datagram(1, 2).ethernet());
            }
        }
        JsonObject plain = agree(file, "mhz=88", "-e", PER_SOURCE);
        assertThat(plain.get("utilisation").getAsDouble()).isGreaterThan(1);
        Invocation paced = run(file, "--offload", "sim", "--speed", 1, "-e", "SELECT count(*) AS n FROM IP");
        long taken = Long.parseLong(paced.out().lines().toList().getLast());
        assertThat(paced.status()).isEqualTo(3);
        assertThat(number(stats(), "packets_to_host")).isZero();
        assertThat(paced.err()).contains("faster than the simulated card could follow");
        assertThat(taken + number(stats(), "card_drops")).isEqualTo(100_000);
        double sustained = number(stats(), "sustainable_packets_per_second") * 0.1 + (128 << 10) / 60.0;
        assertThat((double) taken).isCloseTo(sustained, within(50.0));
        assertThat(run(file, "--offload", "sim", "--speed", 0.25, "-e", PER_SOURCE)
                        .status())
                .isZero();
    }

    @Test
    void latePacketsOfAPipeAreTheSame() throws IOException {
        byte[] capture = Files.readAllBytes(varied(new HeaderTraffic(3)));
        List<List<Object>> outcomes = new ArrayList<>();
        for (Offload mode : List.of(Offload.NONE, Offload.SIM)) {
            List<Object> outcome = new ArrayList<>();
            try (Tapscope tapscope = Tapscope.open(
                    Source.stream("pipe", new ByteArrayInputStream(capture)).withOffload(mode), Settings.defaults())) {
                tapscope.add(PER_SOURCE.replace("60", "2")).subscribe(row -> outcome.add(row.values()));
                outcome.add(tapscope.run().totals().late);
            }
            outcomes.add(outcome);
        }
        assertThat((Long) outcomes.getFirst().getLast()).isPositive();
        assertThat(outcomes.getLast()).isEqualTo(outcomes.getFirst());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT count(*) FROM TCP GROUP BY srcIP              | aggregated in the program
            SELECT count(*) FROM IP GROUP BY is_private(srcIP)   | is_private(srcIP), once for each group
            DEFINE {empty_windows 1;} SELECT 1 FROM TCP GROUP BY time | query1#1: aggregated in the program
            SELECT min(timestamp) FROM TCP                       | timestamp needs the host
            SELECT first(len) FROM TCP                           | first and last need the exact timestamp
            SELECT count(*) FROM TCP WHERE TCP_data LIKE 'GET%'  | TCP_data needs the host
            SELECT len FROM TCP WHERE SYN                        | filtered in the program
            SELECT count(*) FROM TCP; SELECT len FROM IP         | query2#1 needs every packet
            """)
    void explainSaysWhatWentWhereAndWhy(String gsql, String text) {
        assertThat(Invocation.of("explain", "--offload", "sim", "-e", gsql).rows())
                .contains(text);
    }

    @Test
    void queriesShareTheMemoryAndThoseThatDoNotFitStayOnTheHost() throws IOException {
        String text = Invocation.of(
                        "explain",
                        "--offload",
                        "sim",
                        "-e",
                        PER_SOURCE + "; " + PER_SOURCE + "; SELECT count(*) FROM UDP")
                .rows();
        List<Long> bytes = Pattern.compile("(\\d+) groups of (\\d+) bytes")
                .matcher(text)
                .results()
                .map(table -> 4 * Long.parseLong(table.group(1)) * Long.parseLong(table.group(2)))
                .toList();
        assertThat(bytes.get(0) + bytes.get(1)).isBetween(600L << 10, (1L << 20) - (128 << 10));
        assertThat(bytes.get(0)).isCloseTo(bytes.get(1), within(bytes.get(1) / 10));
        assertThat(bytes.get(2)).isLessThan(1000);
        String many = IntStream.range(0, 8)
                .mapToObj(port -> "SELECT srcIP, count(*) FROM UDP WHERE srcPort = " + port + " GROUP BY srcIP, destIP")
                .collect(joining(" UNION ALL ", "", " ORDER BY 1, 2"));
        assertThat(agree(varied(new HeaderTraffic(4)), "memory=42k,buffers=12k", "-e", many)
                        .get("placement")
                        .getAsString())
                .contains("aggregated in the program", "there is no room for");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --offload kernel                | the kernel sees only live packets

            --offload fpga                  | auto, none, sim, kernel or xdp
            --offload sim --dedup 1ms       | only on the host
            --card mhz=5                    | add --offload sim
            --offload sim --card ram=1m     | a card has no ram; it has processors, mhz
            --offload sim --card memory=1k  | needs memory=154k or more
            --offload sim --card mhz=0      | from 1 to
            """)
    void aWrongChoiceSaysWhy(String options, String message) throws IOException {
        Invocation result = run(
                varied(new HeaderTraffic(0)),
                Stream.concat(Stream.of(options.split(" ")), Stream.of("-e", PER_SOURCE))
                        .toArray());
        assertThat(result.err()).contains(message);
        assertThat(result.status()).isEqualTo(2);
    }

    private Path varied(HeaderTraffic random) throws IOException {
        Path file = directory.resolve("varied.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (long i = 0; i < 3000; i++) {
                out.write(1_700_000_000_000_000_000L + (i - (i % 50 == 7 ? 200 : 0)) * 30_000_000, random.frame());
            }
        }
        return file;
    }

    /** Returns the statistics of the card's run. */
    private JsonObject agree(Path file, String card, Object... words) throws IOException {
        Invocation host = run(file, words);
        JsonObject expected = stats();
        Invocation simulated = run(
                file,
                Stream.concat(Stream.of("--offload", "sim", "--card", card), Stream.of(words))
                        .toArray());
        String what = Arrays.toString(words) + simulated.err();
        assertThat(simulated.status()).as(what).isEqualTo(host.status()).isNotEqualTo(2);
        assertThat(simulated.out()).as(what).isEqualTo(host.out());
        JsonObject actual = stats();
        for (String key : List.of("packets", "bytes", "skipped")) {
            assertThat(number(actual, key)).as(what + key).isEqualTo(number(expected, key));
        }
        return actual;
    }

    private Invocation run(Path file, Object... words) {
        return Invocation.of(
                Stream.concat(Stream.of("run", "-r", file, "--stats", directory.resolve("stats")), Stream.of(words))
                        .toArray());
    }

    private JsonObject stats() throws IOException {
        return JsonParser.parseString(Files.readString(directory.resolve("stats")))
                .getAsJsonObject();
    }

    private static long number(JsonObject stats, String key) {
        return stats.get(key).getAsLong();
    }
}
