package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** The usual size of a squared error. One outlier hardly moves it, but a run of them does. */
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

    /** Errors below {@code least} are rounding, and count as that much. */
    void add(double squaredError, double least) {
        double square = Math.max(squaredError, least);
        boolean isOutlier = count >= WARM_UP_STEPS && meanSquare > FIRST_CAP * least && square > FIRST_CAP * meanSquare;
        double counted = isOutlier ? Math.min(square, cap * meanSquare) : square;
        cap = isOutlier ? cap * CAP_GROWTH : Math.max(FIRST_CAP, cap / Math.sqrt(CAP_GROWTH));
        // A young model improves fast, so its first errors are forgotten sooner than by a plain mean.
        meanSquare += (counted - meanSquare) / Math.min(MEMORY_STEPS, 1 + count++ / 2.0);
    }

    /** NaN until it has seen enough. */
    double meanSquare() {
        return count < WARM_UP_STEPS ? Double.NaN : meanSquare;
    }
}
