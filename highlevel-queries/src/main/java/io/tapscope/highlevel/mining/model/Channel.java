package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** What {@link Spirit} knows of one series beside its weights: what the hidden variables leave, and how that lasts. */
final class Channel implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double RETENTION = 0.99;

    /** NaN if it is missing. */
    double value;

    double filled;
    double residual;

    /** Its share of what the hidden variables did not expect. */
    double blame;

    private double laggedProducts;
    private double squares;

    boolean isMissing() {
        return Double.isNaN(value);
    }

    void setResidual(double next) {
        if (!isMissing()) {
            laggedProducts = RETENTION * laggedProducts + next * residual;
            squares = RETENTION * squares + (next * next + residual * residual) / 2;
        }
        residual = next;
    }

    double residualAfter(int steps) {
        double persistence = squares > 0 ? Math.clamp(laggedProducts / squares, 0, 1) : 0;
        return residual * (steps == 1 ? persistence : Math.pow(persistence, steps));
    }
}
