package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tapscope.registry.type.IpAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The synopses that count values keep their bounds in every trial. {@code -Dseeds=N} and {@code -Drows=N} run more. */
class CountingSynopsesTest {
    private static Trials trials;

    @BeforeAll
    static void generate(@TempDir Path directory) throws IOException {
        trials = new Trials(directory);
    }

    /** The stated error is two standard deviations. */
    @ParameterizedTest
    @EnumSource
    void distinctCounts(Trials.Route route) throws IOException {
        var results = trials.select(
                "approx_count_distinct(x), approx_count_distinct(string(x), 0.1), approx_count_distinct(ip(x), 0.005)",
                route);
        double[] stated = {0.02, 0.1, 0.005};
        for (int column = 0; column < stated.length; column++) {
            double squares = 0;
            for (int trial = 0; trial < Trials.COUNT; trial++) {
                squares += Math.pow(
                        number(results.get(trial).getFirst(), column)
                                        / trials.totals(trial, false).size()
                                - 1,
                        2);
            }
            assertThat(2 * Math.sqrt(squares / Trials.COUNT)).isLessThan(stated[column]);
        }
    }

    @ParameterizedTest
    @EnumSource
    void heavyValuesAreAllThereWithTrueBounds(Trials.Route route) throws IOException {
        for (String call :
                List.of("heavy_hitters(x, 0.002)", "heavy_hitters(string(x), w, 0.002)", "lossy_count(x, 0.002)")) {
            var results = trials.select(call, route);
            for (int trial = 0; trial < Trials.COUNT; trial++) {
                Map<Long, Long> exact = trials.totals(trial, call.contains(" w,"));
                long total = sum(exact);
                assertBounds(results.get(trial), exact);
                assertThat(results.get(trial)).allMatch(row -> number(row, 1) >= 0.002 * total);
                exact.values().removeIf(count -> count < 0.002 * total);
                assertThat(results.get(trial).stream().map(CountingSynopsesTest::valueOf))
                        .as(call)
                        .containsAll(exact.keySet());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void noValueThatTopKLeavesOutIsHeavierThanItsLast(Trials.Route route) throws IOException {
        var results = trials.select("top_k(x, w, 10)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            Map<Long, Long> exact = trials.totals(trial, true);
            assertBounds(results.get(trial), exact);
            results.get(trial).forEach(row -> exact.remove(valueOf(row)));
            assertThat(results.get(trial))
                    .hasSize(10)
                    .isSortedAccordingTo(Comparator.comparingDouble(row -> -number(row, 1)));
            assertThat((double) Collections.max(exact.values()))
                    .isLessThanOrEqualTo(number(results.get(trial).getLast(), 1));
        }
    }

    @ParameterizedTest
    @EnumSource
    void noPrefixHasTheShareBesidesTheListedOnes(Trials.Route route) throws IOException {
        var results = trials.select("heavy_prefixes(ip(x), w, 0.01)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            Map<Long, Long> exact = trials.totals(trial, true);
            Map<Long, Long> unlisted = new HashMap<>(exact);
            double total = sum(exact);
            for (long bits = 32; bits > 0; bits -= 8) {
                long shift = 32 - bits;
                for (List<Object> row : results.get(trial)) {
                    long prefix = ((IpAddress) row.getFirst()).low() >> shift;
                    if (row.get(1).equals(bits)) {
                        assertThat(number(row, 2) - byPrefix(exact, shift).get(prefix))
                                .isBetween(0.0, number(row, 3));
                        assertThat(number(row, 3)).isLessThan(0.001 * total);
                        assertThat(number(row, 4))
                                .isGreaterThanOrEqualTo(byPrefix(unlisted, shift)
                                        .getOrDefault(prefix, 0L)
                                        .doubleValue());
                        unlisted.keySet().removeIf(address -> address >> shift == prefix);
                    }
                }
                assertThat(byPrefix(unlisted, shift).values()).allMatch(rest -> rest < 0.01 * total);
            }
            assertThat(results.get(trial)).hasSizeBetween(1, 110);
        }
    }

    @ParameterizedTest
    @EnumSource
    void entropyIsWithinAThirdOfABitAndExactForFewValues(Trials.Route route) throws IOException {
        var results = trials.select("entropy(x), entropy(x, w), entropy(x % 1000)", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            List<Object> row = results.get(trial).getFirst();
            Map<Long, Long> few = new HashMap<>();
            trials.totals(trial, false).forEach((value, count) -> few.merge(value % 1000, count, Long::sum));
            assertThat(number(row, 0)).isCloseTo(entropy(trials.totals(trial, false)), within(0.3));
            assertThat(number(row, 1)).isCloseTo(entropy(trials.totals(trial, true)), within(0.3));
            assertThat(number(row, 2)).isCloseTo(entropy(few), within(1e-9));
        }
    }

    @ParameterizedTest
    @EnumSource
    void momentsAndJoinSizes(Trials.Route route) throws IOException {
        var results = trials.select("second_moment(x), join_size(ams_sketch(x, w), ams_sketch(x + 1))", route);
        for (int trial = 0; trial < Trials.COUNT; trial++) {

            Map<Long, Long> counts = trials.totals(trial, false);
            Map<Long, Long> weights = trials.totals(trial, true);
            double pairs = weights.keySet().stream()
                    .mapToDouble(x -> (double) weights.get(x) * counts.getOrDefault(x - 1, 0L))
                    .sum();
            List<Object> row = results.get(trial).getFirst();
            assertThat(number(row, 0) / squares(counts)).isBetween(0.95, 1.05);
            assertThat(number(row, 1)).isCloseTo(pairs, within(0.05 * Math.sqrt(squares(counts) * squares(weights))));
        }
    }

    @Test
    void countMinIsNeverLowAndSeldomHigh() throws IOException {
        List<List<Object>> rows = trials.rows("""
                SELECT min(excess), avg(excess > 0.0014 * total) FROM (
                  SELECT A.trial, frequency(sketch, x) - exact AS excess, total
                  FROM (SELECT trial, x, sum(w) AS exact FROM T GROUP BY trial, x) A
                  JOIN (SELECT trial, count_min(x, w) AS sketch, sum(w) AS total FROM T GROUP BY trial) B
                  ON A.trial = B.trial) GROUP BY trial""", 3);
        assertThat(rows).hasSize(Trials.COUNT).allMatch(row -> number(row, 0) >= 0 && number(row, 1) < 0.01);
    }

    /** The first half of the rows must be as likely as the second, also after merging. */
    @ParameterizedTest
    @EnumSource
    void samplesHaveTheirSizeAndEstimateASubset(Trials.Route route) throws IOException {
        for (String call : List.of("reservoir_sample(time, 1000)", "weighted_sample(time, w, 1000)")) {
            var results = trials.select(call, route);
            for (int trial = 0; trial < Trials.COUNT; trial++) {
                long[] weights = LongStream.of(trials.values(trial))
                        .map(x -> call.contains(" w,") ? Trials.weightOf(x) : 1)
                        .toArray();
                double total = LongStream.of(weights).sum();
                List<List<Object>> sample = results.get(trial);
                assertThat(sample).hasSize(1000);
                assertThat(sample.stream().mapToDouble(row -> number(row, 1)).sum())
                        .isCloseTo(total, within(1e-3));
                // Six standard deviations.
                assertThat(sample.stream()
                                .filter(row -> number(row, 0) < Trials.SECONDS / 2)
                                .mapToDouble(row -> number(row, 1))
                                .sum())
                        .isCloseTo(LongStream.of(weights).limit(Trials.ROWS / 2).sum(), within(0.095 * total));
            }
        }
    }

    private static void assertBounds(List<List<Object>> rows, Map<Long, Long> exact) {
        long total = sum(exact);
        for (List<Object> row : rows) {
            assertThat(number(row, 1) - exact.get(valueOf(row))).isBetween(0.0, number(row, 2));
            assertThat(number(row, 2)).isLessThanOrEqualTo(0.001 * total);
        }
    }

    private static Map<Long, Long> byPrefix(Map<Long, Long> totals, long shift) {
        Map<Long, Long> prefixes = new HashMap<>();
        totals.forEach((address, total) -> prefixes.merge(address >> shift, total, Long::sum));
        return prefixes;
    }

    private static double entropy(Map<Long, Long> totals) {
        double total = sum(totals);
        return totals.values().stream()
                .mapToDouble(count -> count / total * Math.log(total / count) / Math.log(2))
                .sum();
    }

    private static double squares(Map<Long, Long> totals) {
        return totals.values().stream()
                .mapToDouble(count -> (double) count * count)
                .sum();
    }

    private static long sum(Map<Long, Long> totals) {
        return totals.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long valueOf(List<Object> row) {
        return Long.parseLong(row.getFirst().toString());
    }

    private static double number(List<Object> row, int column) {
        return ((Number) row.get(column)).doubleValue();
    }
}
