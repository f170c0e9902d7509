package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tapscope.rts.RandomExpressions.Both;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random queries give DuckDB's rows, in the same order, however the packets are ordered and the work is divided. */
class DuckDbAgreementTest {
    private static final int QUERIES_PER_SEED = 25;
    private static final String TABLE = "port,zone,label\n80,1,web\n443,1,\n3,2,three\n,0,none\n";

    static LongStream fewSeeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 4));
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 18));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueriesAgree(long seed, @TempDir Path directory) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        try (Connection duck = Duck.open()) {
            int packets = seed % 4 == 0 ? 12_000 : 1500;
            List<Path> files =
                    RandomPackets.write(directory, duck, random, packets, RandomPackets.Order.values()[(int) seed % 3]);
            Settings alone = Settings.defaults().withThreads(1);
            Settings divided =
                    Settings.defaults().withThreads(2 + random.nextInt(3)).withChunkBytes(200 + random.nextInt(20_000));
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                long querySeed = random.nextLong();
                Both query = new RandomQueries(new SplittableRandom(querySeed)).next("");
                Both twoSlots =
                        new RandomQueries(new SplittableRandom(querySeed)).next("DEFINE { aggregate_slots 2; } ");
                List<List<Object>> expected = Duck.rows(duck, query.duck());
                assertSame(expected, query, files, alone);
                assertSame(expected, query, files, divided);
                assertSame(expected, twoSlots, files, divided);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("fewSeeds")
    void randomTimeWindowsAgree(long seed, @TempDir Path directory) throws Exception {
        SplittableRandom random = new SplittableRandom(seed << 32);
        Path table = Files.writeString(directory.resolve("t.csv"), TABLE);
        try (Connection duck = Duck.open()) {
            List<Path> files = RandomPackets.write(
                    directory, duck, random, seed % 4 == 0 ? 2500 : 500, RandomPackets.Order.values()[(int) seed % 3]);
            Settings divided =
                    Settings.defaults().withThreads(2 + random.nextInt(3)).withChunkBytes(200 + random.nextInt(5000));
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                Both query = new RandomWindows(random, table).next();
                String options = "DEFINE { aggregate_slots 2; slices " + (i % 2 == 0 ? "paired" : "paned") + "; } ";
                List<List<Object>> expected = Duck.rows(duck, query.duck());
                assertSame(expected, query, files, Settings.defaults().withThreads(1));
                assertSame(expected, new Both(options + query.gsql(), query.duck()), files, divided);
            }
        }
    }

    /** DuckDB gives these in no order, but ours must not depend on the threads. */
    @ParameterizedTest
    @MethodSource("seeds")
    void randomJoinsAndSequencesAgree(long seed, @TempDir Path directory) throws Exception {
        SplittableRandom random = new SplittableRandom(-seed);
        Path table = Files.writeString(directory.resolve("t.csv"), TABLE);
        try (Connection duck = Duck.open()) {
            List<Path> files = RandomPackets.write(
                    directory, duck, random, seed % 4 == 0 ? 5000 : 900, RandomPackets.Order.values()[(int) seed % 3]);
            Settings divided =
                    Settings.defaults().withThreads(2 + random.nextInt(3)).withChunkBytes(200 + random.nextInt(5000));
            for (int i = 0; i < QUERIES_PER_SEED; i++) {
                Both query = new RandomOperators(random).next();
                String gsql = query.gsql().replace("@table", table.toString());
                List<List<Object>> rows = new ArrayList<>();
                assertThatCode(() ->
                                rows.addAll(Runs.rows(files, Settings.defaults().withThreads(1), gsql)))
                        .as(gsql)
                        .doesNotThrowAnyException();
                List<String> expected = sorted(Duck.rows(duck, query.duck().replace("@table", table.toString())));
                List<String> actual = sorted(rows);
                int first = Arrays.mismatch(actual.toArray(), expected.toArray());
                assertThat(first)
                        .as(() -> gsql + "\n" + query.duck() + "\n"
                                + actual.stream().skip(first).limit(2).toList() + " for "
                                + expected.stream().skip(first).limit(2).toList())
                        .isNegative();
                List<List<Object>> again = Runs.rows(files, divided, gsql);
                // Rows with nothing in common to order them by come as they are found.
                boolean ordered = !gsql.contains("FULL JOIN");
                assertThat(ordered ? again.equals(rows) : sorted(again).equals(actual))
                        .as("%s with %s", gsql, divided)
                        .isTrue();
            }
        }
    }

    private static List<String> sorted(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Duck::comparable).toList().toString())
                .sorted()
                .toList();
    }

    private static void assertSame(List<List<Object>> expected, Both query, List<Path> files, Settings settings)
            throws IOException {
        List<List<Object>> rows = Runs.rows(files, settings, query.gsql());
        for (int i = 0; i < Math.max(rows.size(), expected.size()); i++) {
            assertThat(
                            i < rows.size()
                                    ? rows.get(i).stream().map(Duck::comparable).toList()
                                    : null)
                    .as("row %d of %s%n%s%n%s", i, query.gsql(), query.duck(), settings)
                    .isEqualTo(i < expected.size() ? expected.get(i) : null);
        }
    }
}
