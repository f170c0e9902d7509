package io.tapscope.traffic;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Series of numbers for the mining operators: generated ones, the public ones, and their form as a feed. */
public final class Signals {
    public static final String SCHEMA = "STREAM Readings { uint t (increasing); int sensor; float reading; }";

    private Signals() {}

    /** A shape with Gaussian noise of this standard deviation. */
    public static double[] of(int ticks, double noise, long seed, IntToDoubleFunction shape) {
        Random random = new Random(seed);
        return IntStream.range(0, ticks)
                .mapToDouble(tick -> shape.applyAsDouble(tick) + noise * random.nextGaussian())
                .toArray();
    }

    public static double sine(int tick, double period) {
        return Math.sin(2 * Math.PI * tick / period);
    }

    /** Three sines whose sum does not repeat. */
    public static double sines(int tick) {
        return sine(tick, 5003) + 0.7 * sine(tick, 1971) + 0.5 * sine(tick, 1069);
    }

    /** A spike about 300 ticks wide in every 6,500. */
    public static double spikes(int tick) {
        return Math.exp(-Math.pow((Math.floorMod(tick, 6500) - 3000) / 150.0, 2));
    }

    /** A triangle in the first half of every 200 ticks. */
    public static double triangle(int tick) {
        return Math.max(0, 1 - Math.abs(tick % 200 - 50) / 50.0);
    }

    /** A square wave of 300 ticks and a sine of 64. */
    public static double mix(int tick) {
        return (tick % 300 < 150 ? 1 : -1) + sine(tick, 64);
    }

    /** A series, and the same one so many ticks later. */
    public static double[][] shifted(double[] series, int lag) {
        return new double[][] {
            Arrays.copyOfRange(series, lag, series.length), Arrays.copyOf(series, series.length - lag)
        };
    }

    /** The columns of a file of numbers with white space between them. */
    public static double[][] columns(Path file) throws IOException {
        List<String[]> lines = Files.readAllLines(file).stream()
                .map(line -> line.strip().split("\\s+"))
                .toList();
        return IntStream.range(0, lines.getFirst().length)
                .mapToObj(column -> lines.stream()
                        .mapToDouble(cells -> Double.parseDouble(cells[column]))
                        .toArray())
                .toArray(double[][]::new);
    }

    /** The last column of a CSV file with a header. */
    public static double[] lastColumn(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .skip(1)
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(',') + 1)))
                .toArray();
    }

    /** Writes rows of {@link #SCHEMA}, with a sensor for each series and no row for a NaN. */
    public static Path writeFeed(Path file, double[]... series) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int tick = 0; tick < series[0].length; tick++) {
                for (int sensor = 0; sensor < series.length; sensor++) {
                    if (!Double.isNaN(series[sensor][tick])) {
                        out.write(tick + "," + sensor + "," + series[sensor][tick] + "\n");
                    }
                }
            }
        }
        return file;
    }
}
