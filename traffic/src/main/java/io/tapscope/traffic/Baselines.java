package io.tapscope.traffic;

import java.util.Arrays;

/** The textbook methods that the mining operators are held against. They keep the whole series. */
public final class Baselines {
    private Baselines() {}

    /** Pearson's coefficient of one series with the values that another has so many ticks later. */
    public static double correlation(double[] leader, double[] follower, int lag) {
        int overlap = leader.length - lag;
        double sumX = 0;
        double sumY = 0;
        double squaresX = 0;
        double squaresY = 0;
        double products = 0;
        for (int tick = 0; tick < overlap; tick++) {
            double x = leader[tick];
            double y = follower[tick + lag];
            sumX += x;
            sumY += y;
            squaresX += x * x;
            squaresY += y * y;
            products += x * y;
        }
        return (products - sumX * sumY / overlap)
                / Math.sqrt((squaresX - sumX * sumX / overlap) * (squaresY - sumY * sumY / overlap));
    }

    /** The lag up to {@code longest} at which the correlation is furthest from 0. */
    public static int bestLag(double[] leader, double[] follower, int longest) {
        int best = 0;
        double highest = 0;
        for (int lag = 0; lag <= longest; lag++) {
            double height = Math.abs(correlation(leader, follower, lag));
            best = height > highest ? lag : best;
            highest = Math.max(height, highest);
        }
        return best;
    }

    /** The standard deviation of a part of a series. */
    public static double deviation(double[] series, int from, int to) {
        double mean = Arrays.stream(series, from, to).average().orElseThrow();
        return Math.sqrt(Arrays.stream(series, from, to)
                        .map(value -> (value - mean) * (value - mean))
                        .sum()
                / (to - from));
    }

    /** The next values by an autoregression that solves the Yule-Walker equations. */
    public static double[] autoregression(double[] series, int order, int horizon) {
        double mean = Arrays.stream(series).average().orElseThrow();
        double[] centred = new double[series.length + horizon];
        Arrays.setAll(centred, tick -> tick < series.length ? series[tick] - mean : 0);
        double[] covariances = new double[order + 1];
        for (int lag = 0; lag <= order; lag++) {
            for (int tick = lag; tick < series.length; tick++) {
                covariances[lag] += centred[tick] * centred[tick - lag];
            }
        }
        double[] weights = levinson(covariances);
        for (int tick = series.length; tick < centred.length; tick++) {
            for (int lag = 1; lag <= order; lag++) {
                centred[tick] += weights[lag] * centred[tick - lag];
            }
        }
        return Arrays.stream(centred, series.length, centred.length)
                .map(value -> value + mean)
                .toArray();
    }

    private static double[] levinson(double[] covariances) {
        double[] weights = new double[covariances.length];
        double error = covariances[0];
        for (int order = 1; order < weights.length; order++) {
            double unexplained = covariances[order];
            for (int lag = 1; lag < order; lag++) {
                unexplained -= weights[lag] * covariances[order - lag];
            }
            double[] former = weights.clone();
            weights[order] = unexplained / error;
            for (int lag = 1; lag < order; lag++) {
                weights[lag] -= weights[order] * former[order - lag];
            }
            error *= 1 - weights[order] * weights[order];
        }
        return weights;
    }
}
