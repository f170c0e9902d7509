package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A few hidden variables that explain many series, by SPIRIT (Papadimitriou, Sun and Faloutsos, 2005). Their number
 * adapts so that they keep between 95% and 98% of the recent energy.
 */
public final class Spirit implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double RETENTION = 0.96;
    private static final double MOST_LOST_ENERGY = 0.05;
    private static final double LEAST_LOST_ENERGY = 0.02;
    private static final int STEPS_BETWEEN_CHANGES = 10;
    private static final double SUSPECT_SCORE = 4;

    /** A residual with less than this share of the energy is rounding error. */
    private static final double PRECISION = 1e-24;

    private final int horizon;
    private final int mostHidden;
    private final Subspace subspace = new Subspace();
    private final List<Channel> channels = new ArrayList<>();

    private Spread surprises = new Spread();
    private double[] vector = {};
    private double[] remainder = {};
    private double recentEnergy;
    private double recentLoss;
    private int stepsSinceChange;
    private double score;

    public Spirit(int horizon, int mostHidden) {
        this.horizon = horizon;
        this.mostHidden = mostHidden;
    }

    public void addSeries() {
        channels.add(new Channel());
        subspace.addDimension();
    }

    public void removeSeries(boolean[] gone) {
        Lists.remove(channels, gone);
        subspace.removeDimensions(gone);
        if (channels.isEmpty()) {
            surprises = new Spread();
            recentEnergy = 0;
            recentLoss = 0;
        }
    }

    public void set(int series, double value) {
        channels.get(series).value = value;
        channels.get(series).filled = value;
    }

    /** Learns from the values that have been set, which must be those of all series. */
    public void step() {
        boolean hasValues = gather();
        score = Double.NaN;
        if (hasValues) {
            double energy = subspace.dot(vector, vector);
            judge(energy);
            learn(energy);
        }
    }

    public int hiddenCount() {
        return subspace.size();
    }

    public double hidden(int index) {
        return index < subspace.size() ? subspace.get(index).value : Double.NaN;
    }

    public double filled(int series) {
        return channels.get(series).filled;
    }

    public double reconstruction(int series) {
        double sum = 0;
        for (int k = 0; k < subspace.size(); k++) {
            sum += subspace.get(k).value * subspace.get(k).weights[series];
        }
        return sum;
    }

    public double forecast(int series) {
        double sum = channels.get(series).residualAfter(horizon);
        for (int k = 0; k < subspace.size(); k++) {
            sum += subspace.get(k).trend.forecast() * subspace.get(k).weights[series];
        }
        return sum;
    }

    /** How far the values lay from the subspace before it learned from them, as a multiple of the usual distance. */
    public double score() {
        return score;
    }

    public double blame(int series) {
        return Double.isNaN(score) ? score : channels.get(series).blame;
    }

    public long bytes() {
        return channels.size() * (90L + 12L * subspace.size()) + (subspace.size() + 1L) * Autoregression.BYTES;
    }

    /** Makes the vector of this step, and says whether any value in it is real. */
    private boolean gather() {
        if (vector.length != channels.size()) {
            vector = new double[channels.size()];
            remainder = new double[channels.size()];
        }
        int missing = 0;
        for (int i = 0; i < vector.length; i++) {
            missing += channels.get(i).isMissing() ? 1 : 0;
        }
        if (missing > 0) {
            Imputation.fill(channels, subspace);
        }
        for (int i = 0; i < vector.length; i++) {
            vector[i] = channels.get(i).filled;
        }
        return missing < vector.length;
    }

    private void judge(double energy) {
        // As many variables as series would explain anything.
        subspace.project(vector, Math.min(subspace.size(), vector.length - 1), remainder);
        for (int i = 0; i < vector.length; i++) {
            remainder[i] = channels.get(i).isMissing() ? 0 : remainder[i];
        }
        double surprise = subspace.dot(remainder, remainder);
        for (int i = 0; i < vector.length; i++) {
            channels.get(i).blame = surprise > 0 ? remainder[i] * remainder[i] / surprise : 0;
        }
        double least = Math.max(PRECISION * energy, Double.MIN_NORMAL);
        score = Math.sqrt(surprise) / Math.sqrt(Math.max(surprises.meanSquare(), least));
        // The first vector that is not zero is all surprise, and says nothing of the usual one.
        if (subspace.size() > 0 || energy == 0) {
            surprises.add(surprise, least);
        }
    }

    private void learn(double energy) {
        // An outlier weighs less, or it would rule the directions for long. If it lasts, its score falls.
        double weight = score > SUSPECT_SCORE ? SUSPECT_SCORE / score : 1;
        for (int i = 0; i < vector.length; i++) {
            remainder[i] = weight * vector[i];
        }
        subspace.track(remainder, RETENTION);
        subspace.project(vector, subspace.size(), remainder);
        double loss = subspace.size() == 0 ? 0 : subspace.dot(remainder, remainder);
        recentEnergy = RETENTION * recentEnergy + weight * weight * energy;
        recentLoss = RETENTION * recentLoss + weight * weight * loss;
        if (subspace.size() == 0 || ++stepsSinceChange > STEPS_BETWEEN_CHANGES) {
            adapt();
        }
        for (int k = 0; k < subspace.size(); k++) {
            subspace.get(k).trend.add(subspace.get(k).value, horizon);
        }
        for (int i = 0; i < vector.length; i++) {
            channels.get(i).setResidual(remainder[i]);
        }
    }

    private void adapt() {
        int size = subspace.size();
        if (size == 0 || (recentLoss > MOST_LOST_ENERGY * recentEnergy && size < Math.min(mostHidden, vector.length))) {
            subspace.extend(remainder);
        } else if (size > 1
                && recentLoss < LEAST_LOST_ENERGY * recentEnergy
                // Or it would have to come back at once.
                && recentLoss + subspace.get(size - 1).energy < MOST_LOST_ENERGY * recentEnergy) {
            subspace.dropLast();
        }
        if (subspace.size() != size) {
            stepsSinceChange = 0;
            subspace.project(vector, subspace.size(), remainder);
        }
    }
}
