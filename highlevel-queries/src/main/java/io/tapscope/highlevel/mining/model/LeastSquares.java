package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Recursive least squares with forgetting, in the information form: it updates the sums of products, and not their
 * inverse, which a constant or exactly periodic series does not have.
 */
final class LeastSquares implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The F statistic that a term needs to enter a fit. */
    private static final double LEAST_F = 6;

    private static final int SAMPLES_PER_TERM = 3;

    /** What is left of a sum of squares below this share of it is rounding error. */
    private static final double PRECISION = 1e-9;

    private final int terms;
    private final double retention;

    /** The lower triangle of the products of the terms and, last, the target. */
    private final double[] sums;

    private double samples;

    /**
     * A linear model.
     *
     * @param errorVariance estimates the squared error on samples that it was not fitted to
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Fit(double[] coefficients, double errorVariance, double variance) implements Serializable {
        static final Fit NONE = new Fit(new double[0], 0, 0);

        double predict(double[] terms) {
            double sum = 0;
            for (int i = 0; i < coefficients.length; i++) {
                sum += coefficients[i] * terms[i];
            }
            return sum;
        }
    }

    LeastSquares(int terms, double memorySamples) {
        this.terms = terms;
        retention = 1 - 1 / memorySamples;
        sums = new double[(terms + 1) * (terms + 2) / 2];
    }

    /** A sample has the terms, and then the target. */
    void add(double[] sample) {
        int at = 0;
        for (int row = 0; row <= terms; row++) {
            for (int column = 0; column <= row; column++, at++) {
                sums[at] = retention * sums[at] + sample[row] * sample[column];
            }
        }
        samples = retention * samples + 1;
    }

    /** Takes in the most useful term for as long as that is significant, by Gauss-Jordan elimination. */
    Fit fit() {
        double[][] matrix = new double[terms + 1][terms + 1];
        for (int row = 0, at = 0; row <= terms; row++) {
            for (int column = 0; column <= row; column++, at++) {
                matrix[row][column] = sums[at];
                matrix[column][row] = sums[at];
            }
        }
        boolean[] isIn = new boolean[terms];
        int used = 0;
        while (samples >= SAMPLES_PER_TERM * (used + 1)) {
            int next = mostUseful(matrix, isIn, samples - used - 1);
            if (next < 0) {
                break;
            }
            eliminate(matrix, next);
            isIn[next] = true;
            used++;
        }
        double[] coefficients = new double[terms];
        Arrays.setAll(coefficients, term -> isIn[term] ? matrix[term][terms] : 0);
        // Akaike's final prediction error, with each term counted twice since it was chosen among many.
        double error = Math.max(0, matrix[terms][terms]) * (samples + 2 * used) / (samples - 2 * used);
        return samples == 0 ? Fit.NONE : new Fit(coefficients, error / samples, squares(terms) / samples);
    }

    private int mostUseful(double[][] matrix, boolean[] isIn, double freedom) {
        int best = -1;
        double bestGain = PRECISION * squares(terms);
        for (int term = 0; term < terms; term++) {
            if (!isIn[term] && matrix[term][term] > PRECISION * squares(term)) {
                double gain = matrix[term][terms] / matrix[term][term] * matrix[term][terms];
                best = gain > bestGain ? term : best;
                bestGain = Math.max(gain, bestGain);
            }
        }
        return bestGain * freedom > LEAST_F * (matrix[terms][terms] - bestGain) ? best : -1;
    }

    private void eliminate(double[][] matrix, int term) {
        double[] pivotRow = matrix[term];
        double pivot = pivotRow[term];
        for (int column = 0; column <= terms; column++) {
            pivotRow[column] /= pivot;
        }
        for (int row = 0; row <= terms; row++) {
            double factor = matrix[row][term];
            for (int column = 0; row != term && column <= terms; column++) {
                matrix[row][column] -= factor * pivotRow[column];
            }
        }
    }

    private double squares(int term) {
        return sums[term * (term + 3) / 2];
    }
}
