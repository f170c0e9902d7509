package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the three mining operators make of awkward ticks, keys and values. */
class MiningInputTest {
    private static final double[][] PAIR =
            Signals.shifted(Signals.of(605, 0.3, 1, tick -> 3 + Signals.sine(tick, 40)), 5);

    private static final List<String> SUMMARIES = List.of(
            "SELECT count(*), sum(hidden), round(sum(score), 2) FROM spirit((%s))",
            "SELECT count(*), round(sum(correlation), 4) FROM braid((%s))",
            "SELECT count(*), count(period), round(sum(score), 1) FROM awsom((%s))");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t * 60 - 9000 AS key, sensor AS value, reading AS tick FROM Readings",
                "SELECT non_temporal(t), sensor, reading FROM Readings ORDER BY reading",
                "SELECT t * 1000 + t * t % 7, if(sensor = 0, 'a', NULL), reading FROM Readings",
                "SELECT t, sensor, reading + 1 FROM Readings UNION ALL SELECT t, sensor, reading - 1 FROM Readings",
                "SELECT * FROM Readings UNION ALL SELECT t, sensor + 1, reading / 0 FROM Readings",
                "SELECT t, sensor * 0.5, reading * 1e90 FROM Readings",
                "SELECT ullong(t), sensor = 0, reading / 1e90 FROM Readings"
            })
    void theFormOfTheRowsChangesNothing(String input) throws IOException {
        for (String summary : SUMMARIES) {
            assertThat(Mined.of(directory, summary.formatted(input), PAIR).rows())
                    .isEqualTo(Mined.of(directory, summary.formatted("SELECT * FROM Readings"), PAIR)
                            .rows());
        }
    }

    @Test
    void lagsAndPeriodsAreInTheUnitOfTheTicksAndCountTheGaps() throws IOException {
        String input = "((SELECT t * 60, sensor, reading + 1e12 FROM Readings WHERE t % 11 <> 1))";
        assertThat(Mined.of(directory, "SELECT lag FROM braid" + input, PAIR).last("lag"))
                .isEqualTo(300);
        assertThat(Mined.of(directory, "SELECT period FROM awsom" + input, PAIR).last("period"))
                .isCloseTo(2400, withinPercentage(2));
    }

    @Test
    void aHugeJumpStartsAfresh() throws IOException {
        String input = "((SELECT if(t < 200, t - 9000000000000000000, t + 9000000000000000000), sensor, reading"
                + " FROM Readings WHERE t < 400))";
        assertThat(Mined.of(directory, "SELECT tick % 1000, lag FROM braid" + input, PAIR)
                        .rows())
                .containsExactly("-801,5", "399,5");
        for (String operator : List.of("spirit", "awsom")) {
            assertThat(Mined.of(directory, "SELECT count(score) FROM " + operator + input + " GROUP BY tick > 0", PAIR)
                            .rows())
                    .hasSize(2)
                    .allMatch(count -> Math.abs(Integer.parseInt(count) - 2 * (200 - 32)) <= 2);
        }
    }

    @Test
    void constantsAreExpectedAndCorrelateWithNothing() throws IOException {
        double[][] flat = new double[3][400];
        Arrays.fill(flat[1], 0.1);
        Arrays.fill(flat[2], -7e80);
        for (String gsql : List.of(
                "SELECT * FROM braid(Readings)",
                "SELECT * FROM spirit(Readings) WHERE score > 1 OR forecast IS NULL",
                "SELECT * FROM awsom(Readings) WHERE outlier OR period > 0 OR forecast <> value")) {
            assertThat(Mined.of(directory, gsql, flat).rows()).isEmpty();
        }
    }

    @Test
    void aValueBeyondTheRangeIsCountedAndMissing() throws IOException {
        Invocation run = Mined.run(directory, "SELECT value FROM awsom(Readings)", new double[] {1, 1e308, 2});
        assertThat(Mined.of(run).numbers("value")).containsExactly(1, Double.NaN, 2);
        assertThat(run.err()).contains("1 result out of range");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spirit", "awsom"})
    void aFloodDoesNotHideASmallEventSoonAfter(String operator) throws IOException {
        double[] disturbed = Signals.of(1000, 1, 1, tick -> tick >= 500 && tick < 503 ? 1e5 : tick == 800 ? 125 : 100);
        Mined mined = Mined.of(
                directory,
                "SELECT tick FROM " + operator + "(Readings) WHERE key = 0 AND abs(score) > 6",
                disturbed,
                Signals.of(1000, 1, 2, _ -> 200));
        assertThat(mined.numbers("tick")).startsWith(500).endsWith(800).hasSizeLessThan(15);
    }

    /** Keys come and go, and values leap over two hundred orders of magnitude. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void wildSeriesKeepAllModelsFinite(long seed) throws IOException {
        Random random = new Random(seed);
        double[][] series = IntStream.range(0, 6)
                .mapToObj(sensor -> Signals.of(1500, 0, 0, tick -> switch ((tick / 130 + sensor) % 4) {
                    case 0 -> Double.NaN;
                    case 1 -> 0;
                    case 2 -> random.nextInt(3) == 0 ? Double.NaN : tick % 2;
                    default -> random.nextGaussian() * Math.pow(10, random.nextInt(-100, 99));
                }))
                .toArray(double[][]::new);
        for (String gsql : List.of(
                "SELECT * FROM spirit(Readings, 20) WHERE filled + reconstruction + forecast IS NULL",
                "SELECT * FROM braid(Readings, 50) WHERE correlation IS NULL",
                "SELECT * FROM awsom(Readings, 100) WHERE forecast IS NULL AND value IS NULL")) {
            assertThat(Mined.of(directory, gsql, series).rows()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spirit", "braid", "awsom"})
    void stateBeyondTheBudgetStopsTheQuery(String operator) throws IOException {
        double[][] series = new double[operator.equals("braid") ? 60 : 3000][2];
        Invocation run = Mined.run(directory, "DEFINE { memory 2m; } SELECT * FROM " + operator + "(Readings)", series);
        assertThat(run.err()).contains("outgrew its memory budget");
        assertThat(run.status()).isOne();
    }
}
