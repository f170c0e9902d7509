package io.tapscope.bench;

import static io.tapscope.traffic.Baselines.correlation;
import static io.tapscope.traffic.Baselines.deviation;

import io.tapscope.traffic.Baselines;
import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Prints the accuracy figures of the page on mining, and draws its plots. */
final class MiningFigures {
    private static final int ORDER_OF_BASELINE = 32;
    private static final int PLOTTED_TICKS = 1000;

    private final Path series;
    private final Path plots;
    private final Path work;

    MiningFigures(Path root, Path work) {
        this.work = work;
        series = root.resolveSibling("shared").resolve("series");
        plots = root.resolve("docs/plots");
    }

    void run() throws IOException {
        if (!Files.isDirectory(series)) {
            throw new BenchException("the part figures needs the public series in " + series);
        }
        System.setProperty("java.awt.headless", "true");
        Files.createDirectories(plots);
        spirit("chlorine", "chlorine_50x1000.txt", "spirit(Readings, 1, 2)");
        spirit("light", "motes_light_48x7712.tsv", "spirit(Readings)");
        double[] sunspots = Signals.lastColumn(series.resolve("sunspots_monthly_1749_2008.csv"));
        braid("sines", lag -> noisyPair(32_768, 0.05, Signals::sines, lag), 150, 717, 1300);
        braid("spike trains", lag -> noisyPair(40_000, 0.02, Signals::spikes, lag), 150, 1300, 2841);
        braid("sunspots", lag -> Signals.shifted(sunspots, lag), 33, 100, 250, 700);
        awsom("sunspots", sunspots, sunspots.length / 2, "months since 1749");
        awsom("triangle", Signals.of(12_000, 0.05, 1, Signals::triangle), 8000, "tick");
        awsom("mix", Signals.of(12_000, 0.05, 1, Signals::mix), 8000, "tick");
    }

    private void spirit(String name, String file, String call) throws IOException {
        FeedRuns feed = FeedRuns.of(work, Signals.columns(series.resolve(file)));
        double[][] totals = feed.columns("SELECT sum((value - reconstruction) * (value - reconstruction))"
                + " / sum(value * value), avg(hidden), max(hidden) FROM " + call);
        System.out.printf(
                "%s of %s: error %.1f%%, with %.1f hidden variables on average and at most %.0f%n",
                call, name, 100 * totals[0][0], totals[1][0], totals[2][0]);
        double[][] first = feed.columns("SELECT value, reconstruction FROM " + call + " WHERE key = 0");
        new Plot("spirit: the first sensor of " + name, "tick")
                .line("value", 0, first[0])
                .line("reconstruction", 0, first[1])
                .save(plots.resolve("spirit-" + name + ".png"));
    }

    private static double[][] noisyPair(int ticks, double noise, IntToDoubleFunction shape, int lag) {
        return new double[][] {
            Signals.of(ticks, noise, 1, shape), Signals.of(ticks, noise, 2, tick -> shape.applyAsDouble(tick - lag))
        };
    }

    private void braid(String name, IntFunction<double[][]> pairs, int... lags) throws IOException {
        for (int planted : lags) {
            double[][] pair = pairs.apply(planted);
            int longest = Math.min(3200, pair[0].length / 2);
            double found = FeedRuns.of(work, pair).columns("SELECT lag FROM braid(Readings, 1000000)")[0][0];
            int exact = Baselines.bestLag(pair[0], pair[1], longest);
            System.out.printf(
                    "braid of %s: lag %.0f, brute force %d, error %.2f%%%n",
                    name, found, exact, 100 * Math.abs(found - exact) / exact);
            if (name.equals("sunspots") && planted == lags[lags.length - 1]) {
                double[] curve = IntStream.rangeClosed(0, longest)
                        .mapToDouble(lag -> correlation(pair[0], pair[1], lag))
                        .toArray();
                new Plot("braid: sunspots against themselves, " + planted + " months later", "lag")
                        .line("correlation by brute force", 0, curve)
                        .mark("lag found", found)
                        .save(plots.resolve("braid-sunspots.png"));
            }
        }
    }

    private void awsom(String name, double[] all, int known, String unit) throws IOException {
        double[] past = Arrays.copyOf(all, known);
        double[] truth = Arrays.copyOfRange(all, known, all.length);
        int horizon = truth.length;
        double[][] rows = FeedRuns.of(work, past)
                .columns("SELECT forecast, low, high, period, second_period FROM awsom(Readings, " + horizon
                        + ") WHERE ahead > 0 AND tick = " + (known - 1));
        double[] baseline = Baselines.autoregression(past, ORDER_OF_BASELINE, horizon);
        long inBand = IntStream.range(0, horizon)
                .filter(i -> rows[1][i] <= truth[i] && truth[i] <= rows[2][i])
                .count();
        double swing = deviation(past, 0, known);
        System.out.printf(
                "awsom of %s: periods %.1f and %.1f, swing %.0f%% (autoregression %.0f%%), correlation %.2f (%.2f),"
                        + " %.1f%% in the band%n",
                name,
                rows[3][0],
                rows[4][0],
                100 * deviation(rows[0], horizon * 3 / 4, horizon) / swing,
                100 * deviation(baseline, horizon * 3 / 4, horizon) / swing,
                correlation(rows[0], truth, 0),
                correlation(baseline, truth, 0),
                100.0 * inBand / horizon);
        // A long forecast shows its end, where it is hardest.
        int from = horizon > 2 * PLOTTED_TICKS ? horizon - PLOTTED_TICKS : 0;
        int fromOfData = from == 0 ? 0 : known + from;
        new Plot(String.format("awsom: %s, forecast from tick %,d", name, known), unit)
                .line("value", fromOfData, Arrays.copyOfRange(all, fromOfData, all.length))
                .line("awsom", known + from, Arrays.copyOfRange(rows[0], from, horizon))
                .line("autoregression", known + from, Arrays.copyOfRange(baseline, from, horizon))
                .save(plots.resolve("awsom-" + name + ".png"));
    }
}
