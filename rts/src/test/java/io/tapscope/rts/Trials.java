package io.tapscope.rts;

import io.tapscope.codegen.parse.Script;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** A feed in which each group is one seeded trial, with values of one of four shapes, and its exact totals. */
final class Trials {
    static final int COUNT = Integer.getInteger("seeds", 16);
    static final int ROWS = Integer.getInteger("rows", 30_000);
    static final int SECONDS = 60;

    private final Path file;
    private final long[][] values = new long[COUNT][ROWS];

    /** How the rows reach a synopsis. */
    enum Route {
        WHOLE,
        THREADED,
        SLIDING
    }

    Trials(Path directory) throws IOException {
        file = directory.resolve("trials.csv");
        for (int trial = 0; trial < COUNT; trial++) {
            SplittableRandom random = new SplittableRandom(trial);
            for (int i = 0; i < ROWS; i++) {
                values[trial][i] = 1000L * trial + draw(trial % 4, i, random);
            }
        }
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            out.write("time,trial,x,w\n");
            for (int i = 0; i < ROWS; i++) {
                for (int trial = 0; trial < COUNT; trial++) {
                    out.write(
                            timeOf(i) + "," + trial + "," + values[trial][i] + "," + weightOf(values[trial][i]) + "\n");
                }
            }
        }
    }

    static long timeOf(int row) {
        return (long) row * SECONDS / ROWS;
    }

    static long weightOf(long value) {
        return 1 + value % 7 * (value % 11);
    }

    long[] values(int trial) {
        return values[trial].clone();
    }

    Map<Long, Long> totals(int trial, boolean weighted) {
        Map<Long, Long> totals = new HashMap<>();
        LongStream.of(values[trial]).forEach(value -> totals.merge(value, weighted ? weightOf(value) : 1, Long::sum));
        return totals;
    }

    /** For each trial, the rows of a select list. */
    List<List<List<Object>>> select(String list, Route route) throws IOException {
        List<List<Object>> rows = rows(
                "SELECT trial, " + list + " FROM T "
                        + switch (route) {
                            case SLIDING -> "[RANGE 63 SECONDS SLIDE 7 SECONDS] GROUP BY trial HAVING window_end = 63";
                            case WHOLE, THREADED -> "GROUP BY trial";
                        },
                route == Route.THREADED ? 3 : 1);
        return LongStream.range(0, COUNT)
                .mapToObj(trial -> rows.stream()
                        .filter(row -> row.getFirst().equals(trial))
                        .map(row -> row.subList(1, row.size()))
                        .toList())
                .toList();
    }

    List<List<Object>> rows(String gsql, int threads) throws IOException {
        Source source = Source.files(List.of(file))
                .withSchema(Script.of("STREAM T { int time (increasing); int trial; int x; int w; }"));
        List<List<Object>> rows = new ArrayList<>();
        Runs.run(Tapscope.open(source, Settings.defaults().withThreads(threads).withChunkBytes(1 << 16)), gsql, rows);
        return rows;
    }

    /** Uniform; heavy-tailed; a flood of new values among a few hundred regulars; and bursts that never return. */
    private static long draw(int shape, int row, SplittableRandom random) {
        return switch (shape) {
            case 0 -> random.nextInt(ROWS);
            case 1 -> (long) Math.pow(1e9, random.nextDouble() * random.nextDouble());
            case 2 -> random.nextBoolean() ? random.nextInt(1 << 30) : random.nextInt(ROWS / 100);
            default -> random.nextInt(3) == 0 ? row / (ROWS / 20) : 1_000_000 + row / 3;
        };
    }
}
