package io.tapscope.highlevel.mining.model;

import java.util.List;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.CholeskyDecomposition;

/** Guesses missing values from the hidden variables that best explain the values that are there. */
final class Imputation {
    /** How strongly a variable keeps its last value. That decides only if few of its series are there. */
    private static final double INERTIA = 0.01;

    private Imputation() {}

    static void fill(List<Channel> channels, Subspace subspace) {
        double[] hidden = subspace.size() == 0 ? new double[0] : hiddenVariables(channels, subspace);
        for (int i = 0; i < channels.size(); i++) {
            Channel channel = channels.get(i);
            if (channel.isMissing()) {
                channel.filled = channel.residualAfter(1);
                for (int k = 0; k < hidden.length; k++) {
                    channel.filled += hidden[k] * subspace.get(k).weights[i];
                }
            }
        }
    }

    private static double[] hiddenVariables(List<Channel> channels, Subspace subspace) {
        int size = subspace.size();
        double[][] products = new double[size][size];
        double[] targets = new double[size];
        for (int k = 0; k < size; k++) {
            products[k][k] = INERTIA;
            targets[k] = INERTIA * subspace.get(k).value;
        }
        for (int i = 0; i < channels.size(); i++) {
            Channel channel = channels.get(i);
            for (int k = 0; k < size && !channel.isMissing(); k++) {
                double weight = subspace.get(k).weights[i];
                targets[k] += weight * (channel.value - channel.residualAfter(1));
                for (int other = 0; other < size; other++) {
                    products[k][other] += weight * subspace.get(other).weights[i];
                }
            }
        }
        return new CholeskyDecomposition(new Array2DRowRealMatrix(products, false))
                .getSolver()
                .solve(new ArrayRealVector(targets, false))
                .toArray();
    }
}
