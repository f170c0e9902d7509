package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sketches and samples keep their stated errors. The exact answers come from queries that DuckDB vouches for. */
class ApproximationTest {
    @TempDir
    static Path directory;

    private static Path trace;

    @BeforeAll
    static void generate() throws IOException {
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 120_000, 3);
    }

    /** Chance alone fails this far less than once in a million runs. */
    @ParameterizedTest
    @ValueSource(strings = {"", "DEFINE { aggregate_slots 1; }"})
    void sketchesAreWithinTheirBoundsHoweverTheyAreSplit(String define) throws IOException {
        List<Object> row = rows(define
                        + " SELECT approx_count_distinct(sequence_number), count(DISTINCT"
                        + " sequence_number), approx_count_distinct(srcIP), count(DISTINCT srcIP),"
                        + " median_of(sequence_number), quantile_of(-1.0 * sequence_number, 0.9),"
                        + " quantile_of(len, 1), max(len) FROM TCP")
                .getFirst();
        assertThat(number(row, 0) / number(row, 1)).isBetween(0.98, 1.02);
        assertThat(number(row, 2) / number(row, 3)).isBetween(0.98, 1.02);
        assertThat(row.get(6)).isEqualTo(row.get(7));
        List<Object> ranks = rows("SELECT avg(sequence_number <= " + row.get(4) + "), avg(-sequence_number <= "
                        + row.get(5) + ") FROM TCP")
                .getFirst();
        assertThat(number(ranks, 0)).isBetween(0.488, 0.512);
        assertThat(number(ranks, 1)).isBetween(0.888, 0.912);
    }

    @Test
    void aSubsetSumSampleHasItsSizeAndTheTrueTotal() throws IOException {
        List<List<Object>> exact = rows("SELECT tb, protocol, sum(len), sum(len) FILTER (WHERE srcPort < 1024)"
                + " FROM IP GROUP BY time/100 AS tb, protocol");
        List<List<Object>> sampled = rows("""
                SELECT tb, protocol, sum(weight), sum(weight) FILTER (WHERE srcPort < 1024), count(*), max(z) FROM (
                  SELECT tb, protocol, srcPort, UMAX(sum(len), ssthreshold()) AS weight, ssthreshold() AS z FROM IP
                  WHERE ssample(len, 1000)
                  GROUP BY time/100 AS tb, protocol, srcPort, non_temporal(timestamp) SUPERGROUP protocol
                  HAVING ssfinal_clean(sum(len)) CLEANING_WHEN ssdo_clean() CLEANING_BY ssclean_with(sum(len)))
                GROUP BY tb, protocol""");
        assertThat(sampled).hasSameSizeAs(exact);
        for (int i = 0; i < exact.size(); i++) {
            assertThat(number(exact.get(i), 2) - number(sampled.get(i), 2)).isBetween(0.0, number(sampled.get(i), 5));
            assertThat(number(sampled.get(i), 3) / number(exact.get(i), 3)).isBetween(0.85, 1.15);
            assertThat(number(sampled.get(i), 4)).isBetween(990.0, 1000.0);
        }
    }

    @Test
    void aSampleOfFlowsHasItsShareOfThemWholeAndBothWays() throws IOException {
        List<Object> row = rows("""
            SELECT avg(kept = n), sum(kept > 0 AND kept < n), sum(apart) FROM (
              SELECT count(*) AS n, sum(sample_flows(0.1)) AS kept, max(flow_fraction(srcIP, 1, destIP, 2)
                <> flow_fraction(destIP, 2, srcIP, 1)) AS apart FROM IP GROUP BY srcIP, srcPort, destIP, destPort)
            """).getFirst();
        assertThat(number(row, 0)).isBetween(0.085, 0.115);
        assertThat(row.subList(1, 3)).containsExactly(0L, 0L);
    }

    /** Manku and Motwani: a count is short by at most the number of buckets. */
    @Test
    void lossyCountingMissesNoHeavySource() throws IOException {
        Map<Object, List<Object>> kept = new HashMap<>();
        rows("""
                SELECT srcIP, count(*), count$(*), count_distinct$(*) FROM IP GROUP BY srcIP
                CLEANING_WHEN local_count(1000)
                CLEANING_BY count(*) > current_bucket() - first(current_bucket())
                """).forEach(row -> kept.put(row.getFirst(), row));
        for (List<Object> heavy : rows("SELECT srcIP, count(*) FROM IP GROUP BY srcIP HAVING count(*) > 120")) {
            assertThat(number(heavy, 1) - number(kept.get(heavy.getFirst()), 1)).isBetween(0.0, 120.0);
        }
        double total = kept.values().stream().mapToDouble(row -> number(row, 1)).sum();
        assertThat(kept.values())
                .hasSizeLessThan(500)
                .allMatch(row -> number(row, 2) == total && number(row, 3) == kept.size());
    }

    private static List<List<Object>> rows(String gsql) throws IOException {
        return Runs.rows(List.of(trace), Settings.defaults().withThreads(3), gsql);
    }

    private static double number(List<Object> row, int column) {
        return ((Number) row.get(column)).doubleValue();
    }
}
