package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.CqlModel.Packet;
import io.tapscope.rts.CqlModel.Window;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Random queries over windows that step give what the {@link CqlModel} works out by brute force, in its order. */
class CqlAgreementTest {
    private static final int QUERIES_PER_SEED = 40;
    private static final int PACKETS = 90;
    private static final List<List<Object>> ZONES = List.of(row(80L, 1L), row(80L, 2L), row(443L, 1L), row(9L, 3L));

    /** What follows SELECT's window_end, with %s for each window, and the relation that it means. */
    private record Case(String gsql, int windows, Function<List<List<Packet>>, List<List<Object>>> relation) {}

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueriesAgree(long seed, @TempDir Path directory) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        List<Packet> packets = write(directory.resolve("a.pcap"), random);
        Path table = Files.writeString(directory.resolve("t.csv"), "port,zone\n80,1\n80,2\n443,1\n9,3\n");
        for (int i = 0; i < QUERIES_PER_SEED; i++) {
            Case query = random.nextBoolean() ? single(random) : join(random);
            List<Window> windows = IntStream.range(0, query.windows)
                    .mapToObj(_ -> window(random))
                    .toList();
            if (windows.stream().allMatch(window -> window.range() > 0)) {
                continue;
            }
            String kind = List.of("", "ISTREAM", "DSTREAM", "RSTREAM").get(random.nextInt(4));
            String gsql = "SELECT " + kind + (query.gsql.startsWith("DISTINCT") ? " DISTINCT" : "") + " window_end, "
                    + query.gsql
                            .replaceFirst("^DISTINCT", "")
                            .replace("@table", table.toString())
                            .formatted(windows.stream().map(Window::gsql).toArray());
            Settings settings =
                    Settings.defaults().withThreads(1 + random.nextInt(3)).withChunkBytes(100 + random.nextInt(3000));
            List<List<Object>> expected =
                    CqlModel.report(packets, windows, kind.isEmpty() ? "ISTREAM" : kind, query.relation);
            List<List<Object>> rows = Runs.rows(List.of(directory.resolve("a.pcap")), settings, gsql);
            int first = Math.max(0, Arrays.mismatch(rows.toArray(), expected.toArray()));
            assertThat(rows.stream().skip(first).limit(3).toList())
                    .as("row %d of %s", first, gsql)
                    .isEqualTo(expected.stream().skip(first).limit(3).toList());
        }
    }

    /** So many keys that their table grows, and with UNTIL is swept. Each key has three packets, far apart. */
    @ParameterizedTest
    @CsvSource({"ROWS 2, 2", "ROWS 9 UNTIL FIN, 3", "RANGE UNBOUNDED UNTIL FIN, 3"})
    void thousandsOfPartitionsStayApart(String extent, long most, @TempDir Path directory) throws IOException {
        long keys = 5000;
        Path file = directory.resolve("a.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < 2 * 3 * keys; i++) {
                Frame segment = Frame.payload(1).tcp((int) (i % keys), 80, i / keys % 3 == 2 ? Frame.FIN : 0, 0, 0);
                out.write(Runs.SECOND + i, segment.ip("10.0.0.1", "10.0.0.2").ethernet());
            }
        }
        assertThat(Runs.rows(
                        file,
                        "SELECT max(n), count(DISTINCT srcPort) FROM (SELECT srcPort, count(*) AS n"
                                + " FROM TCP [PARTITION BY srcPort " + extent + "] GROUP BY srcPort)"))
                .containsExactly(row(most, keys));
    }

    private static Case single(SplittableRandom random) {
        return switch (random.nextInt(9)) {
            case 0 ->
                one("len, TCP_data FROM %s WHERE len > 61", rows -> longer(rows).map(p -> row(p.len(), p.data())));
            case 1 ->
                one(
                        "DISTINCT len FROM %s",
                        rows -> rows.stream().map(p -> row(p.len())).distinct());
            case 2 ->
                one(
                        "count(*), avg(len), max(TCP_data) FROM %s WHERE len > 61",
                        rows -> Stream.of(totals(longer(rows).toList())));
            case 3 ->
                one(
                        "srcPort, min(len), first(TCP_data), last(len) FROM %s GROUP BY srcPort, window_end",
                        rows -> groups(rows, Packet::port)
                                .map(g -> row(
                                        g.getFirst().port(),
                                        lengths(g).min().getAsLong(),
                                        g.getFirst().data(),
                                        g.getLast().len())));
            case 4 ->
                one(
                        "destPort, sum(len), first(srcPort), xor_aggr(len) FROM %s WHERE len > 61 GROUP BY 1, 2"
                                + " HAVING count(*) > 1",
                        rows -> groups(longer(rows).toList(), Packet::destPort)
                                .filter(g -> g.size() > 1)
                                .map(g -> row(
                                        g.getFirst().destPort(),
                                        lengths(g).sum(),
                                        g.getFirst().port(),
                                        lengths(g).reduce(0, (a, b) -> a ^ b))));
            case 5 ->
                one(
                        "count(DISTINCT len), count(*), approx_count_distinct(srcPort) FROM %s WHERE len > 61",
                        rows -> Stream.of(row(
                                longer(rows).map(Packet::len).distinct().count(),
                                longer(rows).count(),
                                longer(rows).map(Packet::port).distinct().count())));
            case 6 ->
                one(
                        "srcPort, count(*) FROM %s GROUP BY ROLLUP(srcPort)",
                        rows -> Stream.concat(
                                groups(rows, Packet::port)
                                        .map(g -> row(g.getFirst().port(), (long) g.size())),
                                Stream.of(row(null, (long) rows.size()))));
            case 7 ->
                one(
                        "DISTINCT count(*) FROM %s GROUP BY len",
                        rows -> groups(rows, Packet::len)
                                .map(g -> row((long) g.size()))
                                .distinct());
            default ->
                one(
                        "zone, count(*) FROM %s JOIN '@table' T ON T.port = destPort GROUP BY zone",
                        rows -> groups(
                                        rows.stream()
                                                .flatMap(p -> ZONES.stream()
                                                        .filter(zone ->
                                                                zone.getFirst().equals(p.destPort())))
                                                .toList(),
                                        List::getLast)
                                .map(g -> row(g.getFirst().getLast(), (long) g.size())));
        };
    }

    private static Case join(SplittableRandom random) {
        String on = " %s B ON A.srcPort = B.srcPort AND A.len <= B.len";
        return switch (random.nextInt(8)) {
            case 0 ->
                two(
                        "A.len, B.TCP_data FROM %s A JOIN" + on,
                        (a, b) -> a.stream().flatMap(p -> partners(p, b).map(q -> row(p.len(), q.data()))));
            case 1 -> two("A.len, B.len FROM %s A LEFT JOIN" + on, CqlAgreementTest::leftJoin);
            case 2 ->
                two(
                        "A.len, B.len FROM %s A FULL JOIN" + on,
                        (a, b) -> Stream.concat(
                                leftJoin(a, b),
                                b.stream()
                                        .filter(q -> a.stream().noneMatch(p -> matches(p, q)))
                                        .map(q -> row(null, q.len()))));
            case 3 ->
                two(
                        "A.TCP_data FROM %s A SEMI JOIN" + on,
                        (a, b) -> a.stream()
                                .filter(p -> partners(p, b).findAny().isPresent())
                                .map(p -> row(p.data())));
            case 4 ->
                two(
                        "count(*) FROM %s A ANTI JOIN" + on,
                        (a, b) -> Stream.of(row(a.stream()
                                .filter(p -> partners(p, b).findAny().isEmpty())
                                .count())));
            case 5 ->
                two(
                        "count(*), avg(B.len), max(B.TCP_data) FROM %s A JOIN" + on + " WHERE A.len > 61",
                        (a, b) -> Stream.of(
                                totals(longer(a).flatMap(p -> partners(p, b)).toList())));
            case 6 ->
                two(
                        "B.destPort, count(DISTINCT B.len) FROM %s A, %s B WHERE A.len > B.len GROUP BY B.destPort",
                        (a, b) -> groups(
                                        b.stream()
                                                .filter(q -> a.stream().anyMatch(p -> p.len() > q.len()))
                                                .toList(),
                                        Packet::destPort)
                                .map(g -> row(
                                        g.getFirst().destPort(),
                                        lengths(g).distinct().count())));
            default ->
                new Case(
                        "count(*), avg(C.len), max(C.TCP_data) FROM %s A JOIN" + on
                                + " JOIN %s C ON C.srcPort = B.srcPort AND B.len <= C.len",
                        3,
                        all -> List.of(totals(all.get(0).stream()
                                .flatMap(p -> partners(p, all.get(1)))
                                .flatMap(q -> partners(q, all.get(2)))
                                .toList())));
        };
    }

    private static Window window(SplittableRandom random) {
        int port = new int[] {0, 0, 80, 443}[random.nextInt(4)];
        int slide = random.nextInt(4) == 0 ? 1 + random.nextInt(4) : 0;
        return switch (random.nextInt(8)) {
            case 0 -> new Window(port, 0, 0, 0, false, false, true);
            case 1, 2 -> new Window(port, 1 + random.nextInt(7), 1 + random.nextInt(3), 0, false, false, false);
            default ->
                new Window(
                        port,
                        0,
                        slide,
                        random.nextInt(3) == 0 ? 0 : 1 + random.nextInt(9),
                        random.nextBoolean(),
                        random.nextBoolean(),
                        false);
        };
    }

    /** The file has them out of order, and some with one time. */
    private static List<Packet> write(Path file, SplittableRandom random) throws IOException {
        List<Packet> packets = new ArrayList<>();
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < PACKETS; i++) {
                long nanos = (1000 + i / 30 * 40 + i + random.nextInt(9)) * Runs.SECOND / 4;
                String data = "abc".substring(random.nextInt(3)).repeat(1 + random.nextInt(2)) + "filled";
                int port = 1 + random.nextInt(4);
                int destPort = random.nextBoolean() ? 80 : 443;
                boolean fin = random.nextInt(6) == 0;
                out.write(
                        nanos,
                        Frame.payload(data.getBytes(US_ASCII))
                                .tcp(port, destPort, fin ? Frame.FIN : 0, 0, 0)
                                .ip("10.0.0.1", "10.0.0.2")
                                .ethernet());
                packets.add(new Packet(i, nanos, (long) port, (long) destPort, 54L + data.length(), fin, data));
            }
        }
        packets.sort(Comparator.comparingLong(Packet::nanos));
        return IntStream.range(0, PACKETS).mapToObj(i -> packets.get(i).at(i)).toList();
    }

    private static Case one(String gsql, Function<List<Packet>, Stream<List<Object>>> relation) {
        return new Case(gsql, 1, all -> relation.apply(all.getFirst()).toList());
    }

    private static Case two(String gsql, BiFunction<List<Packet>, List<Packet>, Stream<List<Object>>> relation) {
        return new Case(
                gsql, 2, all -> relation.apply(all.getFirst(), all.getLast()).toList());
    }

    private static boolean matches(Packet a, Packet b) {
        return a.port().equals(b.port()) && a.len() <= b.len();
    }

    private static Stream<Packet> partners(Packet packet, List<Packet> others) {
        return others.stream().filter(other -> matches(packet, other));
    }

    private static Stream<List<Object>> leftJoin(List<Packet> a, List<Packet> b) {
        return a.stream()
                .flatMap(p -> partners(p, b).findAny().isEmpty()
                        ? Stream.of(row(p.len(), null))
                        : partners(p, b).map(q -> row(p.len(), q.len())));
    }

    private static List<Object> totals(List<Packet> rows) {
        return rows.isEmpty()
                ? row(0L, null, null)
                : row(
                        (long) rows.size(),
                        lengths(rows).average().getAsDouble(),
                        Collections.max(rows.stream().map(Packet::data).toList()));
    }

    private static Stream<Packet> longer(List<Packet> rows) {
        return rows.stream().filter(packet -> packet.len() > 61);
    }

    private static LongStream lengths(List<Packet> rows) {
        return rows.stream().mapToLong(Packet::len);
    }

    private static <T> Stream<List<T>> groups(List<T> rows, Function<T, Object> key) {
        return rows.stream().collect(Collectors.groupingBy(key)).values().stream();
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }
}
