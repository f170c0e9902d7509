package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Quantiles, histograms and recent totals keep their bounds in every trial. */
class NumericSynopsesTest {
    /** The stated 1% holds 99 times in 100, and these sketches are randomised. */
    private static final double RANK_ERROR = 0.012 * Trials.ROWS;

    private static Trials trials;

    @BeforeAll
    static void generate(@TempDir Path directory) throws IOException {
        trials = new Trials(directory);
    }

    @ParameterizedTest
    @EnumSource
    void quantiles(Trials.Route route) throws IOException {
        var results = trials.select(
                "median_of(x), relative_quantile(x, 0.999), relative_quantile(-x * 1000003, 0.1),"
                        + " relative_quantile(x, 0)",
                route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            long[] sorted = LongStream.of(trials.values(trial)).sorted().toArray();
            List<Object> row = results.get(trial).getFirst();
            assertThat((Long) row.getFirst())
                    .isBetween(
                            sorted[(int) (Trials.ROWS / 2 - RANK_ERROR)], sorted[(int) (Trials.ROWS / 2 + RANK_ERROR)]);
            assertThat(number(row, 1)).isCloseTo(sorted[Trials.ROWS / 1000 * 999 - 1], withinPercentage(0.5));
            assertThat(number(row, 2)).isCloseTo(-1_000_003.0 * sorted[Trials.ROWS / 10 * 9], withinPercentage(0.5));
            assertThat(number(row, 3)).isCloseTo(sorted[0], withinPercentage(0.5));
        }
    }

    /** Their groups have from a few values to a few hundred, so some get a sketch only when they are merged. */
    @Test
    void smallGroupsAreExact() throws IOException {
        Map<List<Object>, List<Long>> values = new HashMap<>();
        for (List<Object> row : trials.rows("SELECT trial, time / 9, x % 97, x FROM T", 1)) {
            values.computeIfAbsent(row.subList(0, 3), _ -> new ArrayList<>()).add((Long) row.get(3));
        }
        values.values().removeIf(group -> group.size() > 200);
        assertThat(values.values()).anyMatch(group -> group.size() < 32).anyMatch(group -> group.size() > 64);
        List<List<Object>> rows = trials.rows("""
                DEFINE { aggregate_slots 500; }
                SELECT trial, t, part, quantile_of(x, 0), quantile_of(x, 0.3), median_of(x), approx_count_distinct(x)
                FROM T GROUP BY trial, time / 9 AS t, x % 97 AS part HAVING count(*) <= 200""", 3);
        assertThat(rows).hasSize(values.size());
        for (List<Object> row : rows) {
            List<Long> sorted = values.get(row.subList(0, 3)).stream().sorted().toList();
            assertThat(row.subList(3, 7))
                    .containsExactly(
                            sorted.getFirst(),
                            sorted.get(Math.ceilDiv(3 * sorted.size(), 10) - 1),
                            sorted.get((sorted.size() - 1) / 2),
                            sorted.stream().distinct().count());
        }
    }

    @ParameterizedTest
    @EnumSource
    void bucketsOfEqualDepth(Trials.Route route) throws IOException {
        var results = trials.select("depth_histogram(x, 8)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            long[] values = trials.values(trial);
            List<List<Object>> rows = results.get(trial);
            assertThat(rows.stream().mapToDouble(row -> number(row, 2)).sum()).isEqualTo(Trials.ROWS);
            for (List<Object> row : rows) {
                double high = number(row, 1) + (row.equals(rows.getLast()) ? 1 : 0);
                assertThat(number(row, 2)).isCloseTo(count(values, number(row, 0), high), within(2 * RANK_ERROR));
                assertThat(count(values, number(row, 0) + 1, high)).isLessThan(Trials.ROWS / 8.0 + 2 * RANK_ERROR);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void bucketsOfEqualWidthAreExact(Trials.Route route) throws IOException {
        var integers = trials.select("width_histogram(x - 5000, 10)", route);
        var floats = trials.select("width_histogram((x - 5000) / 64.0, 10)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {
            long[] values = trials.values(trial);
            for (int scale : new int[] {1, 64}) {
                List<List<Object>> rows = (scale == 1 ? integers : floats).get(trial);
                assertThat(rows)
                        .hasSize(10)
                        .allMatch(row -> number(row, 2)
                                == count(values, number(row, 0) * scale + 5000, number(row, 1) * scale + 5000));
                assertThat(rows.stream()
                                .map(row -> number(row, 1) - number(row, 0))
                                .distinct())
                        .hasSize(1);
                assertThat(rows.stream().mapToDouble(row -> number(row, 2)).sum())
                        .isEqualTo(Trials.ROWS);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void noOtherCutIsBetterThanTheOptimalOne(Trials.Route route) throws IOException {
        var results = trials.select("optimal_histogram(x % 40, w, 3)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            double[] cells = cells(trial, 40);
            double best = Double.MAX_VALUE;
            for (int first = 1; first < 40; first++) {
                for (int second = first + 1; second < 40; second++) {
                    best = Math.min(
                            best,
                            deviations(cells, 0, first)
                                    + deviations(cells, first, second)
                                    + deviations(cells, second, 40));
                }
            }
            assertThat(results.get(trial).stream()
                            .mapToDouble(row -> deviations(cells, (int) number(row, 0), (int) number(row, 1)))
                            .sum())
                    .isCloseTo(best, withinPercentage(1e-6));
        }
    }

    /** All coefficients give the cells back, and each of them takes no more from the error than the one before. */
    @ParameterizedTest
    @EnumSource
    void waveletsRebuildTheCellsBestFirst(Trials.Route route) throws IOException {
        var results = trials.select("wavelet(x % 64, w, 64)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {
            double[] rest = cells(trial, 64);
            double gain = Double.MAX_VALUE;
            for (List<Object> row : results.get(trial)) {
                double before = DoubleStream.of(rest).map(cell -> cell * cell).sum();
                for (int cell = (int) number(row, 0); cell < number(row, 2); cell++) {
                    rest[cell] -= (cell < number(row, 1) ? 1 : -1) * number(row, 3) / (number(row, 2) - number(row, 0));
                }
                double after = DoubleStream.of(rest).map(cell -> cell * cell).sum();
                assertThat(before - after).isBetween(0.0, gain * (1 + 1e-6));
                gain = row.equals(results.get(trial).getFirst()) ? gain : before - after;
            }
            assertThat(rest).containsOnly(0);
        }
    }

    @Test
    void recentTotalsFollowAGroupFromWindowToWindow() throws IOException {
        int range = Trials.ROWS / 3;
        List<List<Object>> rows = trials.rows("""
                SELECT time, trial, recent_count(w > 9, %1$d), recent_sum(x, %1$d), recent_variance(x, %1$d),
                  recent_sum(x, time, 20), recent_variance(x, time, 20)
                FROM T GROUP BY time, trial CLOSING_WHEN count(*) = 0""".formatted(range), 2);
        assertThat(rows).hasSize(Trials.COUNT * Trials.SECONDS);
        for (List<Object> row : rows) {
            int end = (int) (number(row, 0) + 1) * (Trials.ROWS / Trials.SECONDS);
            long[] last = Arrays.copyOfRange(trials.values((int) number(row, 1)), Math.max(0, end - range), end);
            double[] values = LongStream.of(last).asDoubleStream().toArray();
            double count =
                    LongStream.of(last).filter(x -> Trials.weightOf(x) > 9).count();
            assertThat(number(row, 2)).isCloseTo(count, within(0.01 * count + 0.5));
            for (int column : new int[] {3, 5}) {
                assertThat(number(row, column))
                        .isCloseTo(DoubleStream.of(values).sum(), withinPercentage(1));
                assertThat(number(row, column + 1))
                        .isCloseTo(deviations(values, 0, values.length) / values.length, withinPercentage(5));
            }
        }
    }

    private static double[] cells(int trial, int modulus) {
        double[] cells = new double[modulus];
        trials.totals(trial, true).forEach((value, total) -> cells[(int) (value % modulus)] += total);
        return cells;
    }

    private static double deviations(double[] cells, int from, int to) {
        double mean = Arrays.stream(cells, from, to).average().orElseThrow();
        return Arrays.stream(cells, from, to)
                .map(cell -> (cell - mean) * (cell - mean))
                .sum();
    }

    private static double count(long[] values, double low, double high) {
        return LongStream.of(values)
                .filter(value -> value >= low && value < high)
                .count();
    }

    private static double number(List<Object> row, int column) {
        return ((Number) row.get(column)).doubleValue();
    }
}
