package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The ready queries that rest on synopses report an event in the third minute, and nothing without it. */
class PlantedEventsTest {
    private static final int PACKETS_PER_SECOND = 60;
    private static final int SECONDS = 240;

    @TempDir
    Path directory;

    /** The event has one packet for each ordinary one. */
    private record Event(String query, Function<SplittableRandom, Frame> packet, String rows) {}

    static Stream<Arguments> events() {
        return Stream.of(
                        new Event(
                                "super-spreaders",
                                random -> syn("10.9.9.9", anyAddress(random), 445),
                                "120,10\\.9\\.9\\.9,3[56]\\d\\d,3600\n"),
                        new Event(
                                "heavy-prefixes",
                                random -> syn(
                                        "198.51." + random.nextInt(256) + "." + random.nextInt(256), "192.0.2.1", 80),
                                "120,198\\.51\\.0\\.0,16,216000,0,216000\n"),
                        new Event(
                                "entropy-shift",
                                random -> syn(anyAddress(random), "192.0.2.1", 80),
                                "120,7200,\\d[\\d.]*,-.*\n180,3600,-.*\n"))
                .flatMap(event ->
                        IntStream.rangeClosed(1, 4).mapToObj(seed -> Arguments.of(Named.of(event.query, event), seed)));
    }

    @ParameterizedTest
    @MethodSource("events")
    void anEventIsCaughtAndOrdinaryTrafficIsNot(Event event, int seed) throws IOException {
        assertThat(rowsOf(event, seed, true)).matches(event.rows);
        assertThat(rowsOf(event, seed, false)).isEmpty();
    }

    /** Clients all over the Internet send to a few servers, some far more than others. */
    private String rowsOf(Event event, int seed, boolean happens) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        List<String> clients =
                Stream.generate(() -> anyAddress(random)).limit(300).toList();
        Path file = directory.resolve(happens + ".pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < SECONDS * PACKETS_PER_SECOND; i++) {
                long nanos = i * 1_000_000_000L / PACKETS_PER_SECOND;
                String client = clients.get(random.nextInt(1 + random.nextInt(clients.size())));
                out.write(
                        nanos,
                        Frame.payload(random.nextInt(200))
                                .tcp(
                                        random.nextInt(1024, 65_536),
                                        random.nextBoolean() ? 443 : 80,
                                        random.nextInt(5) == 0 ? Frame.SYN : Frame.ACK,
                                        0,
                                        0)
                                .ip(client, "192.0.2." + random.nextInt(1, 30))
                                .ethernet());
                if (happens && i / (60 * PACKETS_PER_SECOND) == 2) {
                    out.write(nanos, event.packet.apply(random));
                }
            }
        }
        String rows = Invocation.of("run", "-r", file, event.query).rows();
        return rows.substring(rows.indexOf('\n') + 1);
    }

    private static Frame syn(String from, String to, int port) {
        return Frame.payload(0).tcp(40_000, port, Frame.SYN, 0, 0).ip(from, to).ethernet();
    }

    private static String anyAddress(SplittableRandom random) {
        return random.ints(4, 11, 190).mapToObj(Integer::toString).collect(Collectors.joining("."));
    }
}
