package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapscope.traffic.Baselines;
import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BraidTest {
    private static final String AT_THE_END = "SELECT * FROM braid(Readings, 1000000)";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {150, 717, 1300})
    void theLagOfSinesIsNearThatOfBruteForce(int lag) throws IOException {
        checkLag(
                Signals.of(32_768, 0.05, 1, Signals::sines),
                Signals.of(32_768, 0.05, 2, tick -> Signals.sines(tick - lag)),
                2000);
    }

    @ParameterizedTest
    @ValueSource(ints = {150, 1300, 2841})
    void theLagOfSpikeTrainsIsNearThatOfBruteForce(int lag) throws IOException {
        checkLag(
                Signals.of(40_000, 0.02, 1, Signals::spikes),
                Signals.of(40_000, 0.02, 2, tick -> Signals.spikes(tick - lag)),
                3200);
    }

    @ParameterizedTest
    @ValueSource(ints = {33, 100, 250, 620, 700})
    void theLagOfSunspotsIsNearThatOfBruteForce(int lag) throws IOException {
        double[][] pair = Signals.shifted(Mined.sunspots(), lag);
        checkLag(pair[0], pair[1], pair[0].length / 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 15, 16, 30, 31})
    void shortLagsAreExact(int lag) throws IOException {
        double[][] pair = Signals.shifted(Signals.of(1000, 1, lag, _ -> 50), lag);
        double[] follower = Signals.of(pair[1].length, 0.7, 99, tick -> pair[1][tick]);
        Mined mined = Mined.of(directory, AT_THE_END, pair[0], follower);
        assertThat(mined.numbers("lag")).containsExactly(Baselines.bestLag(pair[0], follower, 400));
        assertThat(mined.last("correlation")).isCloseTo(Baselines.correlation(pair[0], follower, lag), within(1e-9));
    }

    @Test
    void onlyThePairThatIsCorrelatedIsReportedPeriodicallyAndAtTheEnd() throws IOException {
        double[][] series = IntStream.range(0, 12)
                .mapToObj(seed -> Signals.of(2500, 1, seed, _ -> 0))
                .toArray(double[][]::new);
        series[2] = Signals.of(2500, 0.1, 99, tick -> tick < 7 ? 0 : -series[9][tick - 7]);
        assertThat(Mined.of(
                                directory,
                                "SELECT tick, leader, follower, lag, round(correlation) FROM braid(Readings, 1000)",
                                series)
                        .rows())
                .containsExactly("999,9,2,7,-1.0", "1999,9,2,7,-1.0", "2499,9,2,7,-1.0");
    }

    @Test
    void ofTheEqualPeaksOfASineTheShortestIsChosen() throws IOException {
        double[][] pair = Signals.shifted(Signals.of(9000, 0, 1, tick -> Signals.sine(tick, 196)), 17);
        assertThat(Mined.of(directory, AT_THE_END, pair).numbers("lag")).containsExactly(17);
    }

    @Test
    void missingValuesAndALateStartLeaveTheLag() throws IOException {
        Random random = new Random(1);
        double[] leader = Signals.of(20_000, 0, 1, tick -> random.nextInt(5) == 0 ? Double.NaN : Signals.sines(tick));
        double[] follower = Signals.of(
                20_000, 0, 1, tick -> tick < 777 || random.nextInt(5) == 0 ? Double.NaN : Signals.sines(tick - 400));
        assertThat(Mined.of(directory, AT_THE_END, leader, follower).last("lag"))
                .isCloseTo(400, withinPercentage(1));
    }

    @Test
    void theLastReportIsNotLateForAWindow() throws IOException {
        double[] series = Signals.of(100_000, 1, 1, _ -> 0);
        assertThat(Mined.of(
                                directory,
                                "SELECT tick, count(*) FROM braid((SELECT * FROM Readings WHERE t < 300))"
                                        + " GROUP BY tick",
                                series,
                                series)
                        .rows())
                .containsExactly("255,1", "299,1");
    }

    @Test
    void tooManyKeysStopTheQuery() throws IOException {
        assertThat(Mined.run(directory, AT_THE_END, new double[100][1]).status())
                .isZero();
        Invocation run = Mined.run(directory, AT_THE_END, new double[101][1]);
        assertThat(run.err()).contains("at most 100 keys at a time; choose some with WHERE");
        assertThat(run.status()).isOne();
    }

    private void checkLag(double[] leader, double[] follower, int longest) throws IOException {
        Mined mined = Mined.of(directory, AT_THE_END, follower, leader);
        assertThat(mined.lines().getFirst()).isEqualTo("tick,leader,follower,lag,correlation");
        assertThat(mined.numbers("leader")).containsExactly(1);
        assertThat(mined.last("lag")).isCloseTo(Baselines.bestLag(leader, follower, longest), withinPercentage(1));
    }
}
