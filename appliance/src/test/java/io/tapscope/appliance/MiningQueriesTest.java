package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Signals;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ready mining queries and the examples of their page, on traffic that swells and ebbs every 40 minutes. */
class MiningQueriesTest {
    private static final long START = Trace.START_SECONDS / 60 * 60;
    private static final int MINUTES = 300;
    private static final int CYCLE_MINUTES = 40;
    private static final int EVENT_MINUTE = 230;
    private static final int[] PORTS = {443, 80, 53, 22, 25, 123, 8080};

    @TempDir
    Path directory;

    private enum Event {
        NONE,
        FLOOD_OF_A_NEW_PORT,
        SILENCE_OF_THE_BUSIEST_PORT,
        /** In the trough of the cycle, so that it stays below the usual peak. */
        SURGE_OF_ALL_PORTS,
        OUTAGE
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void eachQueryCatchesItsEventsAndNothingElse(long seed) throws IOException {
        String event = String.valueOf(START + 60 * EVENT_MINUTE);
        Path calm = capture(seed, Event.NONE);
        assertThat(ports(calm)).isEmpty();
        assertThat(outliers(calm)).isEmpty();
        assertThat(ports(capture(seed, Event.FLOOD_OF_A_NEW_PORT))).containsExactly(event + ",445");
        assertThat(ports(capture(seed, Event.SILENCE_OF_THE_BUSIEST_PORT)))
                .contains(event + ",443")
                .allMatch(row -> row.startsWith(event));
        Path surge = capture(seed, Event.SURGE_OF_ALL_PORTS);
        assertThat(ports(surge)).isEmpty();
        assertThat(outliers(surge)).containsExactly(event);
        assertThat(outliers(capture(seed, Event.OUTAGE))).containsExactly(event);
    }

    @Test
    void theForecastOfTheLoadFollowsTheCycle() throws IOException {
        Mined mined = Mined.of(Invocation.of("run", "-r", capture(1, Event.NONE), "link-forecast"));
        double[] starts = mined.numbers("start");
        double[] low = mined.numbers("low");
        double[] high = mined.numbers("high");
        for (int row = starts.length - 60; row < starts.length; row++) {
            double megabits =
                    packetsAt((int) (starts[row] - START) / 60) * frame(80).length() * 8 / 60 / 1e6;
            assertThat(megabits).isBetween(low[row], high[row]);
        }
        assertThat(starts[starts.length - 1]).isEqualTo(START + 60.0 * (MINUTES + 59));
    }

    @Test
    void theExamplesOfThePageGiveRows() throws IOException {
        Path capture = capture(1, Event.FLOOD_OF_A_NEW_PORT);
        assertThat(Pattern.compile("(?s)```sql\n(.*?)```")
                        .matcher(Files.readString(Invocation.ROOT.resolve("docs/mining.md")))
                        .results())
                .hasSizeGreaterThan(2)
                .allSatisfy(example -> assertThat(Mined.of(Invocation.of("run", "-r", capture, "-e", example.group(1)))
                                .rows())
                        .isNotEmpty());
    }

    private static List<String> ports(Path capture) {
        return Mined.of(Invocation.of("run", "-r", capture, "port-anomaly")).rows().stream()
                .map(row -> row.replaceAll("^(\\d+,\\d+),.*", "$1"))
                .toList();
    }

    private static List<String> outliers(Path capture) {
        return Mined.of(Invocation.of("run", "-r", capture, "link-forecast")).rows().stream()
                .filter(row -> row.endsWith("true"))
                .map(row -> row.split(",", -1)[1])
                .toList();
    }

    /** Arrivals are Poisson, and each port has half the packets of the one before. It ends within a minute. */
    private Path capture(long seed, Event event) throws IOException {
        Path file = directory.resolve(event + ".pcap");
        Random random = new Random(seed);
        List<Frame> frames =
                Arrays.stream(PORTS).mapToObj(MiningQueriesTest::frame).toList();
        Frame flood = frame(445);
        try (var out =
                new PcapWriter(Files.newOutputStream(file), ByteOrder.LITTLE_ENDIAN, true, PcapWriter.ETHERNET, 64)) {
            for (double minute = 0; minute < MINUTES + 0.3; ) {
                Event now = (int) minute == EVENT_MINUTE ? event : Event.NONE;
                int port = Math.min(Integer.numberOfTrailingZeros(random.nextInt()), PORTS.length - 1);
                long nanos = START * 1_000_000_000 + (long) (minute * 60e9);
                if (now != Event.OUTAGE && !(now == Event.SILENCE_OF_THE_BUSIEST_PORT && port == 0)) {
                    out.write(nanos, frames.get(port));
                }
                if (now == Event.FLOOD_OF_A_NEW_PORT && port == 1) {
                    out.write(nanos, flood);
                }
                double packets = packetsAt((int) minute) * (now == Event.SURGE_OF_ALL_PORTS ? 2 : 1);
                minute += random.nextExponential() / packets;
            }
        }
        return file;
    }

    private static double packetsAt(int minute) {
        return 400 + 150 * Signals.sine(minute, CYCLE_MINUTES);
    }

    private static Frame frame(int port) {
        return Frame.payload(1400).udp(50_000, port).ip("10.0.0.1", "10.0.0.2").ethernet();
    }
}
