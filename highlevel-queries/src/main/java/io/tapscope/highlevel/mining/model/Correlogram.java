package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** The sums that give Pearson's coefficient of two series at each short lag, over the values that overlap there. */
final class Correlogram implements Serializable {
    /** BRAID's 2b, and a margin so that a peak there has neighbours in the same level. */
    static final int LAGS = 36;

    static final int BYTES = 6 * (16 + LAGS * Double.BYTES) + 150;

    private static final long serialVersionUID = 1L;

    /** A variance below this share of the squares is rounding error. */
    private static final double PRECISION = 1e-12;

    private final Side first = new Side();
    private final Side second = new Side();
    private long count;

    private static final class Side implements Serializable {
        private static final long serialVersionUID = 1L;

        final double[] oldestFirst = new double[LAGS];
        final double[] newestFirst = new double[LAGS];

        /** By lag, of this series with the later values of the other. */
        final double[] products = new double[LAGS];

        double sum;
        double squares;

        void add(double value, double other, long place) {
            if (place < LAGS) {
                oldestFirst[(int) place] = value;
            }
            System.arraycopy(newestFirst, 0, newestFirst, 1, LAGS - 1);
            newestFirst[0] = value;
            for (int lag = 0; lag < LAGS; lag++) {
                products[lag] += newestFirst[lag] * other;
            }
            sum += value;
            squares += value * value;
        }
    }

    void add(double x, double y) {
        first.add(x, y, count);
        second.add(y, x, count++);
    }

    long count() {
        return count;
    }

    double meanOfLastTwoFirst() {
        return (first.newestFirst[0] + first.newestFirst[1]) / 2;
    }

    double meanOfLastTwoSecond() {
        return (second.newestFirst[0] + second.newestFirst[1]) / 2;
    }

    /** The product of the two standard deviations. */
    double scale() {
        return deviation(first.sum, first.squares, count) * deviation(second.sum, second.squares, count) / count;
    }

    /** Lag l is at place {@code reach + l}, and has 0 if either series is constant there. */
    double[] correlations(int reach) {
        double[] curve = new double[2 * reach + 1];
        fill(curve, reach, 1, first, second);
        fill(curve, reach, -1, second, first);
        return curve;
    }

    private void fill(double[] curve, int reach, int direction, Side leader, Side follower) {
        double leaderSum = leader.sum;
        double leaderSquares = leader.squares;
        double followerSum = follower.sum;
        double followerSquares = follower.squares;
        for (int lag = 0; lag <= reach; lag++) {
            long overlap = count - lag;
            double scale =
                    deviation(leaderSum, leaderSquares, overlap) * deviation(followerSum, followerSquares, overlap);
            double covariance = leader.products[lag] - leaderSum * followerSum / overlap;
            curve[reach + direction * lag] = scale > 0 ? Math.clamp(covariance / scale, -1, 1) : 0;
            leaderSum -= leader.newestFirst[lag];
            leaderSquares -= leader.newestFirst[lag] * leader.newestFirst[lag];
            followerSum -= follower.oldestFirst[lag];
            followerSquares -= follower.oldestFirst[lag] * follower.oldestFirst[lag];
        }
    }

    /** The root of the sum of squares about the mean. */
    private static double deviation(double sum, double squares, long count) {
        double centred = squares - sum * sum / count;
        return centred > PRECISION * Math.abs(squares) ? Math.sqrt(centred) : 0;
    }
}
