package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Orthonormal directions that follow the principal components of a stream of vectors: SPIRIT's weights. */
final class Subspace implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A unit vector that has less than this left beside those before it no longer has a direction of its own. */
    private static final double LEAST_LENGTH = 1e-6;

    private final List<Direction> directions = new ArrayList<>();
    private int dimensions;

    /** The weights may be longer than needed, and are 0 there. */
    static final class Direction implements Serializable {
        private static final long serialVersionUID = 1L;

        final Trend trend = new Trend();
        double[] weights = {};
        double energy;

        /** The hidden variable. */
        double value;
    }

    int size() {
        return directions.size();
    }

    Direction get(int index) {
        return directions.get(index);
    }

    void addDimension() {
        dimensions++;
        for (Direction direction : directions) {
            if (direction.weights.length < dimensions) {
                direction.weights = Arrays.copyOf(direction.weights, dimensions + dimensions / 2);
            }
        }
    }

    void removeDimensions(boolean[] gone) {
        int before = dimensions;
        for (boolean each : gone) {
            dimensions -= each ? 1 : 0;
        }
        for (Direction direction : directions) {
            double[] kept = new double[dimensions];
            for (int from = 0, to = 0; from < before; from++) {
                if (!gone[from]) {
                    kept[to++] = direction.weights[from];
                }
            }
            direction.weights = kept;
        }
        orthonormalize();
    }

    /** Adds the direction of a vector, if it has one outside the subspace. */
    void extend(double[] vector) {
        double energy = dot(vector, vector);
        if (energy > Double.MIN_NORMAL) {
            Direction direction = new Direction();
            direction.weights = new double[dimensions];
            direction.energy = energy;
            addTo(direction.weights, 1 / Math.sqrt(energy), vector);
            directions.add(direction);
            orthonormalize();
        }
    }

    void dropLast() {
        directions.removeLast();
    }

    /** Turns each direction towards what the earlier ones leave of a vector, which is used up. */
    void track(double[] vector, double retention) {
        for (int k = 0; k < directions.size(); k++) {
            Direction direction = directions.get(k);
            double[] weights = direction.weights;
            double y = dot(weights, vector);
            direction.energy = retention * direction.energy + y * y;
            double gain = direction.energy > Double.MIN_NORMAL ? y / direction.energy : 0;
            for (int i = 0; i < dimensions; i++) {
                weights[i] += gain * (vector[i] - y * weights[i]);
                vector[i] -= y * weights[i];
            }
        }
        orthonormalize();
    }

    /** Sets the first {@code count} hidden variables from a vector, and writes what they leave of it. */
    void project(double[] vector, int count, double[] remainder) {
        System.arraycopy(vector, 0, remainder, 0, dimensions);
        for (int k = 0; k < count; k++) {
            Direction direction = directions.get(k);
            direction.value = dot(direction.weights, vector);
            addTo(remainder, -direction.value, direction.weights);
        }
    }

    double dot(double[] left, double[] right) {
        double sum = 0;
        for (int i = 0; i < dimensions; i++) {
            sum += left[i] * right[i];
        }
        return sum;
    }

    private void addTo(double[] sum, double factor, double[] vector) {
        for (int i = 0; i < dimensions; i++) {
            sum[i] += factor * vector[i];
        }
    }

    /** Gram-Schmidt. */
    private void orthonormalize() {
        for (int k = 0; k < directions.size(); ) {
            double[] weights = directions.get(k).weights;
            for (int earlier = 0; earlier < k; earlier++) {
                double[] other = directions.get(earlier).weights;
                addTo(weights, -dot(weights, other), other);
            }
            double length = Math.sqrt(dot(weights, weights));
            if (length > LEAST_LENGTH) {
                for (int i = 0; i < dimensions; i++) {
                    weights[i] /= length;
                }
                k++;
            } else {
                directions.remove(k);
            }
        }
    }
}
