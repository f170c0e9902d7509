package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/**
 * Stands in for missing values: with the last one at first, which suits a smooth series, and then with the mean, which
 * correlates with nothing.
 */
public final class GapFiller implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double DRIFT_PER_STEP = 1.0 / 16;

    private double value;
    private double mean;
    private long count;

    public void add(double observed) {
        if (Double.isNaN(observed)) {
            value += (mean - value) * DRIFT_PER_STEP;
        } else {
            value = observed;
            mean += (observed - mean) / ++count;
        }
    }

    public double value() {
        return value;
    }
}
