package io.tapscope.appliance;

import static io.tapscope.traffic.Baselines.deviation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapscope.traffic.Baselines;
import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AwsomTest {
    private static final int ORDER_OF_BASELINE = 32;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1560, 2000, 2600, 3120})
    void theSunspotCycleLastsForACentury(int months) throws IOException {
        Mined mined = forecastThatLasts(Arrays.copyOf(Mined.sunspots(), months), 1200);
        double[] forecast = mined.numbers("forecast");
        int period = IntStream.range(60, 200)
                .boxed()
                .max((a, b) -> Double.compare(
                        Baselines.correlation(forecast, forecast, a), Baselines.correlation(forecast, forecast, b)))
                .orElseThrow();
        assertThat(period / 12.0).isBetween(10.0, 12.0);
        assertThat(mined.last("period") / 12).isBetween(10.0, 12.0);
    }

    @Test
    void aTrianglePulseKeepsItsShape() throws IOException {
        Mined mined = forecastThatFits(Signals.of(12_000, 0.05, 1, Signals::triangle));
        assertThat(mined.last("period")).isCloseTo(200, withinPercentage(1));
        assertThat(mined.last("second_period")).isNaN();
    }

    @Test
    void aSineAndASquareWaveKeepTheirShape() throws IOException {
        Mined mined = forecastThatFits(Signals.of(12_000, 0.05, 1, Signals::mix));
        assertThat(mined.last("period")).isCloseTo(300, withinPercentage(1));
        assertThat(mined.last("second_period")).isCloseTo(64, withinPercentage(1));
    }

    @Test
    void noiseHasNoPeriodAndFewOutliers() throws IOException {
        Mined mined = Mined.of(
                directory,
                "SELECT count(period) AS periods, count(*) FILTER (WHERE outlier) AS outliers FROM awsom(Readings)",
                IntStream.range(0, 10)
                        .mapToObj(seed -> Signals.of(2000, 1, seed, _ -> 10))
                        .toArray(double[][]::new));
        assertThat(mined.last("periods")).isLessThan(200);
        assertThat(mined.last("outliers")).isBetween(20.0, 120.0);
    }

    @Test
    void aSpikeWithinTheRangeIsAnOutlierAndAHugeOneLeavesNoEcho() throws IOException {
        double[] series = Signals.of(4000, 0.05, 1, tick -> Signals.sine(tick, 100));
        series[2075] = 0;
        series[3000] = 1e9;
        series[3100] = 0.8;
        assertThat(Mined.of(directory, "SELECT tick FROM awsom(Readings) WHERE outlier AND abs(score) > 6", series)
                        .rows())
                .containsExactly("2075", "3000", "3100");
    }

    @Test
    void aNewLevelIsSoonTheNormalOne() throws IOException {
        Mined mined = Mined.of(
                directory,
                "SELECT tick FROM awsom(Readings) WHERE abs(score) > 6",
                Signals.of(4000, 1, 1, tick -> tick < 3000 ? 0 : 50));
        assertThat(mined.numbers("tick")).startsWith(3000).hasSizeLessThan(6);
    }

    @Test
    void theCycleGoesOnThroughMissingValues() throws IOException {
        double[] series = Signals.of(4000, 0.05, 1, tick -> Signals.sine(tick, 100));
        double[] truth = Arrays.copyOfRange(series, 3000, 3300);
        Arrays.fill(series, 3000, 3300, Double.NaN);
        double[] filled = Mined.of(
                        directory,
                        "SELECT forecast FROM awsom(Readings) WHERE value IS NULL",
                        series,
                        new double[series.length])
                .numbers("forecast");
        assertThat(Baselines.correlation(filled, truth, 0)).isGreaterThan(0.98);
    }

    /** Learns from two thirds of a series, and compares the forecast with the rest. */
    private Mined forecastThatFits(double[] series) throws IOException {
        int known = series.length * 2 / 3;
        double[] truth = Arrays.copyOfRange(series, known, series.length);
        Mined mined = forecastThatLasts(Arrays.copyOf(series, known), truth.length);
        assertThat(Baselines.correlation(mined.numbers("forecast"), truth, 0)).isGreaterThan(0.9);
        double[] low = mined.numbers("low");
        double[] high = mined.numbers("high");
        assertThat(IntStream.range(0, truth.length).filter(i -> truth[i] < low[i] || truth[i] > high[i]))
                .hasSizeLessThan(truth.length / 20);
        return mined;
    }

    /** The last quarter of the forecast must still swing like the series, when that of the baseline is flat. */
    private Mined forecastThatLasts(double[] known, int horizon) throws IOException {
        Mined mined = Mined.of(
                directory,
                "SELECT * FROM awsom(Readings, " + horizon + ") WHERE ahead > 0 AND tick = " + (known.length - 1),
                known);
        double swing = deviation(known, 0, known.length);
        double[] baseline = Baselines.autoregression(known, ORDER_OF_BASELINE, horizon);
        assertThat(deviation(mined.numbers("forecast"), horizon * 3 / 4, horizon) / swing)
                .isBetween(0.6, 1.4);
        assertThat(deviation(baseline, horizon * 3 / 4, horizon) / swing).isLessThan(0.05);
        return mined;
    }
}
