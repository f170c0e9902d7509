package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** Predicts a series a short way ahead, from its last few values and their running mean. */
final class Autoregression implements Serializable {
    static final int BYTES = 600;

    private static final long serialVersionUID = 1L;
    private static final int LAGS = 4;
    private static final int MEAN = LAGS;
    private static final int TARGET = MEAN + 1;
    private static final double MEAN_STEPS = 16;
    private static final int MEMORY_STEPS = 512;

    /** A prediction stays within this multiple of its largest term, since a fit need not be stable. */
    private static final double MOST_GROWTH = 2;

    private final LeastSquares sums = new LeastSquares(TARGET, MEMORY_STEPS);
    private final Schedule schedule = new Schedule(MEMORY_STEPS / 4);

    /** The newest value comes first. */
    private final double[] terms = new double[TARGET + 1];

    private LeastSquares.Fit fit = LeastSquares.Fit.NONE;

    /** The values to come, if each is as predicted. */
    final class Path {
        private final double[] state = terms.clone();
        private final double bound = bound();

        double next() {
            double value = Math.clamp(fit.predict(state), -bound, bound);
            push(state, value);
            return value;
        }

        void shift(double by) {
            Autoregression.shift(state, by);
        }
    }

    double predict() {
        double bound = bound();
        return Math.clamp(fit.predict(terms), -bound, bound);
    }

    void learn(double value) {
        terms[TARGET] = value;
        sums.add(terms);
        if (schedule.isDue()) {
            fit = sums.fit();
        }
        push(terms, value);
    }

    /** Fits now, and not when it is due. */
    void refit() {
        fit = sums.fit();
    }

    /** Takes a value that is only a guess. */
    void pass(double value) {
        push(terms, value);
    }

    /** Moves all values that it remembers. */
    void shift(double by) {
        shift(terms, by);
    }

    private double bound() {
        double largest = 0;
        for (int i = 0; i < TARGET; i++) {
            largest = Math.max(largest, Math.abs(terms[i]));
        }
        return MOST_GROWTH * largest;
    }

    private static void shift(double[] state, double by) {
        for (int i = 0; i < TARGET; i++) {
            state[i] += by;
        }
    }

    private static void push(double[] state, double value) {
        for (int lag = LAGS - 1; lag > 0; lag--) {
            state[lag] = state[lag - 1];
        }
        state[0] = value;
        state[MEAN] += (value - state[MEAN]) / MEAN_STEPS;
    }
}
