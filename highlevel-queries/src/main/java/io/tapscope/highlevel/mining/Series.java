package io.tapscope.highlevel.mining;

import java.io.Serializable;

/** One key, with its values at the open tick and how long it has been absent. */
final class Series implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A key may be absent for as many steps as it has had values, within these limits. */
    private static final int LEAST_PATIENCE_STEPS = 16;

    private static final int MOST_PATIENCE_STEPS = 1024;

    private final Key key;
    private double sum;
    private long count;
    private long presentSteps;
    private long absentSteps;

    Series(Key key) {
        this.key = key;
    }

    Key key() {
        return key;
    }

    void add(double value) {
        sum += value;
        count++;
    }

    /** The mean of the open tick's values, or NaN if it has none. */
    double value() {
        return sum / count;
    }

    void endStep() {
        presentSteps += count > 0 ? 1 : 0;
        absentSteps = count > 0 ? 0 : absentSteps + 1;
        sum = 0;
        count = 0;
    }

    /** Whether it is to be forgotten, if it stays absent for so many more steps. */
    boolean isGoneAfter(long steps) {
        return steps > Math.clamp(presentSteps, LEAST_PATIENCE_STEPS, MOST_PATIENCE_STEPS) - absentSteps;
    }
}
