package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpiritTest {
    private static final int TICKS = 900;
    private static final int SENSORS = 8;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "chlorine_50x1000.txt, 'spirit(Readings, 1, 2)', 0.04, 2",
        "chlorine_50x1000.txt, spirit(Readings), 0.04, 2",
        "motes_light_48x7712.tsv, spirit(Readings), 0.06, 4"
    })
    void aFewVariablesReconstructThePublicSeries(String file, String call, double mostError, int mostHidden)
            throws IOException {
        Mined mined = Mined.of(
                directory,
                "SELECT sum((value - reconstruction) * (value - reconstruction)) / sum(value * value) AS error,"
                        + " avg(hidden) AS hidden FROM " + call,
                Signals.columns(Mined.publicSeries(file)));
        assertThat(mined.last("error")).isBetween(0.0, mostError);
        assertThat(mined.last("hidden")).isBetween(1.0, (double) mostHidden);
    }

    @Test
    void aVariableComesWithASecondPatternAndGoesWithIt() throws IOException {
        double[][] series = proportional();
        for (int tick = 300; tick < 600; tick++) {
            series[0][tick] += 30 * Signals.sine(tick, 7);
            series[1][tick] -= 30 * Signals.sine(tick, 7);
        }
        Mined mined = Mined.of(directory, "SELECT * FROM spirit(Readings) WHERE key = 0 AND tick % 300 = 299", series);
        assertThat(mined.numbers("hidden")).containsExactly(1, 2, 1);
        assertThat(mined.cells("hidden2").map(String::isEmpty)).containsExactly(true, false, true);
    }

    @Test
    void theKeyThatBreaksTheProportionsIsBlamed() throws IOException {
        double[][] series = proportional();
        series[3][500] += 3;
        Arrays.stream(series).forEach(each -> each[700] *= 1.5);
        assertThat(Mined.of(directory, "SELECT tick, key FROM spirit(Readings) WHERE score > 4 AND blame > 0.5", series)
                        .rows())
                .containsExactly("500,3");
    }

    @Test
    void aMissingValueFollowsTheOtherKeys() throws IOException {
        double[][] series = proportional();
        double[] truth = Arrays.copyOfRange(series[5], 400, 500);
        Arrays.fill(series[5], 400, 500, Double.NaN);
        assertThat(Mined.of(directory, "SELECT filled FROM spirit(Readings) WHERE value IS NULL", series)
                        .numbers("filled"))
                .containsExactly(truth, within(0.6));
    }

    @Test
    void theForecastBeatsTheLastValue() throws IOException {
        double[][] series = proportional();
        double[] forecasts = Mined.of(directory, "SELECT forecast FROM spirit(Readings, 5) WHERE key = 7", series)
                .numbers("forecast");
        assertThat(errorFiveAhead(series[7], tick -> forecasts[tick]))
                .isLessThan(errorFiveAhead(series[7], tick -> series[7][tick]) / 4);
    }

    private static double errorFiveAhead(double[] series, IntToDoubleFunction forecast) {
        return IntStream.range(200, TICKS - 5)
                .mapToDouble(tick -> Math.abs(forecast.applyAsDouble(tick) - series[tick + 5]))
                .sum();
    }

    private static double[][] proportional() {
        return IntStream.rangeClosed(1, SENSORS)
                .mapToObj(size -> Signals.of(TICKS, 0.1, size, tick -> size * (4 + 2 * Signals.sine(tick, 50))))
                .toArray(double[][]::new);
    }
}
