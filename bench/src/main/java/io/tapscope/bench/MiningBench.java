package io.tapscope.bench;

import io.tapscope.highlevel.mining.model.Braid;
import io.tapscope.highlevel.mining.model.Lag;
import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Times a tick of each mining operator as the stream grows, and BRAID against direct cross-correlation. */
final class MiningBench {
    private static final int[] TICKS = {100_000, 1_000_000, 10_000_000};
    private static final int COMPARED_TICKS = 1_000_000;
    private static final int MOST_RUNS = 3;
    private static final int LAG = 700;
    private static final int SAMPLED_LAGS = 2000;

    /** The first reads and sorts the feed like the others, and mines nothing. */
    private static final List<String> SOURCES = List.of(
            "(SELECT t AS tick FROM Readings ORDER BY t)", "spirit(Readings)", "braid(Readings)", "awsom(Readings)");

    private final Path launcher;
    private final Path work;
    private final int runs;

    MiningBench(Path launcher, Path work, int runs) {
        this.launcher = launcher;
        this.work = work;
        this.runs = Math.min(runs, MOST_RUNS);
    }

    void run(long seed) throws IOException, InterruptedException {
        System.out.printf("%nNanoseconds for a tick of two keys, Java API once warm, reading the CSV included%n");
        System.out.printf("%12s %10s %10s %10s %10s%n", "ticks", "no mining", "spirit", "braid", "awsom");
        FeedRuns warmUp = FeedRuns.of(work, pair(COMPARED_TICKS, seed));
        for (String source : SOURCES) {
            var _ = seconds(warmUp, source, COMPARED_TICKS, 1);
        }
        for (int ticks : TICKS) {
            FeedRuns feed = FeedRuns.of(work, pair(ticks, seed));
            Bench.settle(feed.feed());
            System.out.printf("%,12d", ticks);
            for (String source : SOURCES) {
                int times = ticks > COMPARED_TICKS ? 1 : runs;
                System.out.printf(" %10.0f", seconds(feed, source, ticks, times) * 1e9 / ticks);
            }
            System.out.println();
        }
        compareWithDirect(pair(COMPARED_TICKS, seed));
    }

    /** Two series with the same sines and their own noise, as whole numbers such as counts are. */
    private static double[][] pair(int ticks, long seed) {
        double[][] pair = {
            Signals.of(ticks, 0.05, seed, Signals::sines),
            Signals.of(ticks, 0.05, seed + 1, tick -> Signals.sines(tick - LAG))
        };
        for (double[] series : pair) {
            Arrays.setAll(series, tick -> Math.rint(1000 * (3 + series[tick])));
        }
        return pair;
    }

    private static double seconds(FeedRuns feed, String source, int ticks, int times) throws IOException {
        double[] seconds = new double[times];
        for (int run = 0; run < times; run++) {
            long start = System.nanoTime();
            double lastTick = feed.columns("SELECT max(tick) FROM " + source)[0][0];
            seconds[run] = (System.nanoTime() - start) / 1e9;
            BenchException.requireEqual("the last tick of " + source, ticks - 1.0, lastTick);
        }
        return Timer.median(seconds);
    }

    private void compareWithDirect(double[][] pair) throws IOException, InterruptedException {
        double[] braidSeconds = new double[runs];
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            Braid braid = new Braid();
            for (int tick = 0; tick < COMPARED_TICKS; tick++) {
                braid.add(pair[0][tick], pair[1][tick]);
            }
            Lag lag = braid.lag();
            braidSeconds[run] = (System.nanoTime() - start) / 1e9;
            if (lag == null || Math.abs(lag.steps() - LAG) > LAG / 100) {
                throw new BenchException("BRAID found " + lag + " for a lag of " + LAG);
            }
        }
        String schema = Files.writeString(work.resolve("readings.schema"), Signals.SCHEMA)
                .toString();
        String feed = FeedRuns.of(work, pair).feed().toString();
        double process = new Timer(work)
                .median(
                        runs,
                        launcher.toString(),
                        "run",
                        "--schema",
                        schema,
                        "-r",
                        feed,
                        "-e",
                        "SELECT * FROM braid(Readings)")
                .seconds();
        double direct = directSeconds(pair);
        double inMemory = Timer.median(braidSeconds);
        System.out.printf("%nThe lag between two series of %,d ticks; the target is 1,000x%n", COMPARED_TICKS);
        System.out.printf(
                "direct, in memory      %8.3f s  extrapolated from %,d of its %,d lags, evenly spread%n",
                direct, SAMPLED_LAGS, COMPARED_TICKS);
        System.out.printf("BRAID, in memory       %8.3f s  %,.0fx as fast%n", inMemory, direct / inMemory);
        System.out.printf("braid(), whole process %8.3f s  %,.0fx as fast%n", process, direct / process);
    }

    /** For the lags that BRAID covers: up to half the length, each way. Only their sums of products are timed. */
    private static double directSeconds(double[][] pair) {
        double total = 0;
        long start = 0;
        // The negative samples warm up.
        for (int sample = -SAMPLED_LAGS / 10; sample < SAMPLED_LAGS; sample++) {
            start = sample == 0 ? System.nanoTime() : start;
            int lag = Math.abs(sample) * (COMPARED_TICKS / 2 / SAMPLED_LAGS);
            total += products(pair[sample & 1], pair[1 - (sample & 1)], lag);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        BenchException.requireEqual("whether the products are positive", true, total > 0);
        return seconds * COMPARED_TICKS / SAMPLED_LAGS;
    }

    /** Four sums keep the processor's adders busy. Up to three products at the end are left out. */
    private static double products(double[] leader, double[] follower, int lag) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        for (int tick = 0; tick < leader.length - lag - 3; tick += 4) {
            a += leader[tick] * follower[tick + lag];
            b += leader[tick + 1] * follower[tick + lag + 1];
            c += leader[tick + 2] * follower[tick + lag + 2];
            d += leader[tick + 3] * follower[tick + lag + 3];
        }
        return a + b + c + d;
    }
}
