package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The cycles that one level of smooth coefficients shows in its own octave of periods, which is about four to eight of
 * its values. They are the peaks of Blackman and Tukey's estimate from the first autocovariances.
 */
final class Spectrum implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int LAGS = 32;
    private static final int MEMORY_VALUES = 1024;

    /** Frequencies are tried in these parts of a cycle per value. */
    private static final int GRID = 4 * LAGS;

    /** A pure cycle's peak is this wide on each side, in parts of the grid. */
    private static final int FLANK = GRID / LAGS;

    private static final double[] COSINES = new double[GRID];

    /** A peak stands so many standard errors above its flanks. */
    private static final double LEAST_SIGNIFICANCE = 3.5;

    static {
        Arrays.setAll(COSINES, i -> Math.cos(2 * Math.PI * i / GRID));
    }

    private final int highestFrequency;
    private final double[] newestFirst = new double[LAGS];
    private final double[] products = new double[LAGS];
    private final Schedule schedule = new Schedule(MEMORY_VALUES);
    private double last = Double.NaN;
    private double weight;
    private List<Cycle> cycles = List.of();

    /** The finest level also has the periods from two to four. Octaves overlap, so that none is lost between two. */
    Spectrum(boolean isFinest) {
        highestFrequency = isFinest ? GRID / 2 : GRID / 4 + 1;
    }

    /** Says whether the cycles were searched anew. */
    boolean add(double value) {
        // Changes have no mean, and little of the slow drift that would leak into this octave.
        double change = Double.isNaN(last) ? 0 : value - last;
        last = value;
        double retention = 1 - 1.0 / MEMORY_VALUES;
        System.arraycopy(newestFirst, 0, newestFirst, 1, LAGS - 1);
        newestFirst[0] = change;
        for (int lag = 0; lag < LAGS; lag++) {
            products[lag] = retention * products[lag] + change * newestFirst[lag];
        }
        weight = retention * weight + 1;
        if (weight < LAGS || !schedule.isDue()) {
            return false;
        }
        cycles = search();
        return true;
    }

    List<Cycle> cycles() {
        return cycles;
    }

    private List<Cycle> search() {
        double[] windowed = new double[LAGS];
        for (int lag = 0; lag < LAGS; lag++) {
            double hann = (1 + COSINES[lag * GRID / (2 * LAGS)]) / 2;
            windowed[lag] = (lag == 0 ? 1 : 2) * hann * products[lag] / weight;
        }
        double[] power = new double[highestFrequency + FLANK + 1];
        Arrays.setAll(power, i -> i < GRID / 8 - 1 - FLANK ? 0 : power(windowed, i));
        // The logarithm of the estimate has about this standard error.
        double leastRatio = Math.max(3, Math.exp(LEAST_SIGNIFICANCE * Math.sqrt(0.75 * LAGS / weight)));
        List<Cycle> found = new ArrayList<>();
        for (int i = GRID / 8 - 1; i <= highestFrequency; i++) {
            double flanks = (Math.abs(power[i - FLANK]) + Math.abs(power[i + FLANK])) / 2;
            if (power[i] > power[i - 1] && power[i] >= power[i + 1] && power[i] > leastRatio * flanks) {
                double angle = 2 * Math.PI * (i + Parabola.top(power[i - 1], power[i], power[i + 1])) / GRID;
                double gainOfChanges = 2 - 2 * Math.cos(angle);
                found.add(new Cycle(2 * Math.PI / angle, 2 * power[i] / LAGS / gainOfChanges));
            }
        }
        return found;
    }

    private static double power(double[] windowed, int frequency) {
        double sum = 0;
        for (int lag = 0; lag < LAGS; lag++) {
            sum += windowed[lag] * COSINES[lag * frequency % GRID];
        }
        return sum;
    }
}
