package io.tapscope.highlevel.mining;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Learns how far ticks lie apart if none is missing. That step is a low quantile of the latest distances, since the
 * least would be set by one stray tick, and the median by the gaps of a sparse stream.
 */
final class Cadence implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int REMEMBERED = 32;
    private static final int PASSED_OVER_PER_DISTANCE = 8;

    private final double[] distances = new double[REMEMBERED];
    private long count;
    private double step = 1;

    /** Notes the distance between two ticks, and says how many steps it is. */
    long stepsIn(double distance) {
        int place = (int) (count++ % REMEMBERED);
        if (distances[place] != distance) {
            distances[place] = distance;
            step = estimate();
        }
        return Math.max(1, Math.round(distance / step));
    }

    double ticksPerStep() {
        return step;
    }

    /** The mean of the distances that are about one step, so that ticks may jitter. */
    private double estimate() {
        double[] sorted = Arrays.copyOf(distances, (int) Math.min(count, REMEMBERED));
        Arrays.sort(sorted);
        double low = sorted[(sorted.length - 1) / PASSED_OVER_PER_DISTANCE];
        double sum = 0;
        int alike = 0;
        for (double distance : sorted) {
            if (Math.abs(distance - low) < low / 2) {
                sum += distance;
                alike++;
            }
        }
        return sum / alike;
    }
}
