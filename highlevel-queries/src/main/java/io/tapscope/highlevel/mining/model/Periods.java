package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The two strongest periods of a series in steps, each NaN if there is none. A harmonic counts for its fundamental. */
record Periods(double first, double second) implements Serializable {
    static final Periods NONE = new Periods(Double.NaN, Double.NaN);

    private static final double LEAST_SHARE_OF_VARIANCE = 0.03;

    /** Two levels may see the same cycle so far apart. */
    private static final double RESOLUTION = 0.15;

    /** Periods are harmonics if their ratio is this near to an integer. */
    private static final double TOLERANCE = 0.03;

    /** Beyond this, any ratio is near an integer. */
    private static final int HIGHEST_HARMONIC = 9;

    static Periods of(List<Octave> octaves) {
        List<Cycle> found = new ArrayList<>();
        double variance = 0;
        for (int height = 0; height < octaves.size(); height++) {
            variance += octaves.get(height).model().variance();
            for (Cycle cycle : octaves.get(height).cycles()) {
                found.add(new Cycle(Math.scalb(cycle.period(), height), cycle.variance()));
            }
        }
        double least = LEAST_SHARE_OF_VARIANCE * variance;
        found.removeIf(cycle -> cycle.variance() < least);
        found.sort(Comparator.comparingDouble(Cycle::variance).reversed());
        double[] periods = {Double.NaN, Double.NaN};
        for (Cycle cycle : found) {
            for (int i = 0; i < periods.length; i++) {
                if (Double.isNaN(periods[i]) || isHarmonic(cycle.period(), periods[i])) {
                    periods[i] = Double.isNaN(periods[i]) ? cycle.period() : periods[i];
                    break;
                }
            }
        }
        return new Periods(periods[0], periods[1]);
    }

    private static boolean isHarmonic(double period, double of) {
        double ratio = of / period;
        long multiple = Math.round(ratio);
        return Math.abs(ratio - 1) < RESOLUTION
                || (multiple <= HIGHEST_HARMONIC && Math.abs(ratio - multiple) < TOLERANCE * multiple);
    }
}
