package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/**
 * The usual size of a squared error. One outlier hardly moves it, but a run of them does, until the errors are as small
 * as before: a flood must not blind a model for long.
 */
final class Spread implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int WARM_UP_STEPS = 32;
    private static final int MEMORY_STEPS = 256;

    /** An error counts as at most four usual ones, and for more with each outlier in a row. */
    private static final double FIRST_CAP = 16;

    private static final double CAP_GROWTH = 4;

    private double meanSquare;
    private double cap = FIRST_CAP;
    private long count;

    /** The mean square before the latest disturbance. */
    private double calm;

    private long disturbedUntil;
    private int calmSteps;

    /** Errors below {@code least} are rounding, and count as that much. */
    void add(double squaredError, double least) {
        double square = Math.max(squaredError, least);
        boolean isOutlier = count >= WARM_UP_STEPS && meanSquare > FIRST_CAP * least && square > FIRST_CAP * meanSquare;
        double counted = isOutlier ? Math.min(square, cap * meanSquare) : square;
        cap = isOutlier ? cap * CAP_GROWTH : Math.max(FIRST_CAP, cap / Math.sqrt(CAP_GROWTH));
        if (isOutlier && count >= disturbedUntil) {
            calm = meanSquare;
            disturbedUntil = count + 4 * MEMORY_STEPS;
        }
        calmSteps = square > FIRST_CAP * calm ? 0 : Math.min(calmSteps + 1, WARM_UP_STEPS);
        if (count < disturbedUntil && calmSteps == WARM_UP_STEPS) {
            // Not quite as before, so that bursts that keep coming become usual.
            meanSquare = Math.min(meanSquare, 2 * calm);
            disturbedUntil = 0;
        }
        // A young model improves fast, so its first errors are forgotten sooner than by a plain mean.
        meanSquare += (counted - meanSquare) / Math.min(MEMORY_STEPS, 1 + count++ / 2.0);
    }

    /** NaN until it has seen enough. */
    double meanSquare() {
        return count < WARM_UP_STEPS ? Double.NaN : meanSquare;
    }
}
