package io.tapscope.highlevel.mining.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.analysis.UnivariateFunction;
import org.hipparchus.analysis.interpolation.SplineInterpolator;
import org.hipparchus.analysis.polynomials.PolynomialSplineFunction;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.jspecify.annotations.Nullable;

/**
 * Chooses one lag from the levels of a {@link Braid}. It goes through the peaks from the shortest lag to the longest,
 * and a later one wins only if it is clearly higher: a periodic pair has many that are equal.
 */
final class LagSearch {
    private static final int B = 16;
    private static final int SPLINE_REACH = Correlogram.LAGS - 1 - 2 * B;
    private static final double LEAST_CORRELATION = 0.4;

    /** In standard errors. The top levels have so few blocks that noise alone passes the least correlation. */
    private static final double LEAST_SIGNIFICANCE = 5;

    private static final double LEAST_MARGIN = 0.02;

    /** How far a parabola can fall short of a peak that lies midway between two probes. */
    private static final double PARABOLA_ERROR = 0.04;

    /** A sine also matches its own inverse half a period away, which is the less natural answer. */
    private static final double WEIGHT_OF_INVERSE = 0.95;

    /** A later peak with less of an earlier one's strength may be an alias of it. */
    private static final double LEAST_SHARE_OF_STRENGTH = 0.9;

    private LagSearch() {}

    /**
     * A local maximum of the absolute correlation, at a {@code place} in the {@code curve} of one level.
     *
     * @param strength its height without the gain that comes from averaging noise away, to compare it across levels
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Peak(int level, double[] curve, int place, double strength, double margin) {
        long steps() {
            return (long) (place - curve.length / 2) << level;
        }
    }

    static @Nullable Lag in(List<Correlogram> levels) {
        Peak best = null;
        for (int height = 0; height < levels.size(); height++) {
            Correlogram level = levels.get(height);
            int shortest = height == 0 ? 0 : B;
            int longest = (int) Math.min(2 * B, level.count() / 2);
            if (longest < shortest || level.count() <= longest + SPLINE_REACH + 2) {
                break;
            }
            double[] curve = level.correlations(longest + SPLINE_REACH);
            double smoothing = level.scale() / levels.getFirst().scale();
            for (int lag = shortest; lag <= longest; lag++) {
                for (int direction = 1; direction >= -1; direction -= 2) {
                    int place = curve.length / 2 + direction * lag;
                    Peak peak = peakAt(height, curve, place, level.count() - lag, smoothing);
                    best = peak != null && (best == null || beats(peak, best)) ? peak : best;
                }
            }
        }
        return best == null ? null : refine(best);
    }

    private static @Nullable Peak peakAt(int level, double[] curve, int place, long overlap, double smoothing) {
        double sign = Math.signum(curve[place]);
        double height = sign * curve[place];
        double before = sign * curve[place - 1];
        double after = sign * curve[place + 1];
        if (height <= LEAST_CORRELATION || height < before || height < after) {
            return null;
        }
        double fisherZ = Math.log((1 + height) / (1 - height)) / 2;
        if (fisherZ * Math.sqrt(overlap - 3.0) < LEAST_SIGNIFICANCE) {
            return null;
        }
        double top = level == 0 ? height : topNear(curve, place);
        double margin = LEAST_MARGIN + 2 * (1 - height * height) / Math.sqrt((double) overlap);
        return new Peak(level, curve, place, top * smoothing * weightOf(sign), margin);
    }

    /** Between the probes, the top of a parabola is near enough for a ranking. */
    private static double topNear(double[] curve, int place) {
        double sign = Math.signum(curve[place]);
        double before = sign * curve[place - 1];
        double height = sign * curve[place];
        double after = sign * curve[place + 1];
        return Math.min(1, height + (after - before) * Parabola.top(before, height, after) / 4);
    }

    private static boolean beats(Peak later, Peak best) {
        double[] curve = later.curve;
        double placeOfBest = (curve.length - 1) / 2.0 + Math.scalb((double) best.steps(), -later.level);
        int below = (int) Math.floor(placeOfBest);
        int above = (int) Math.ceil(placeOfBest);
        int rival = Math.abs(curve[below]) > Math.abs(curve[above]) ? below : above;
        // The later peak's level shows both with the same smoothing, unless it has smoothed too much away.
        boolean isComparable = later.strength > LEAST_SHARE_OF_STRENGTH * best.strength;
        if (isOneHill(curve, Math.min(below, later.place), Math.max(above, later.place))) {
            return isComparable && Math.abs(curve[later.place]) > Math.abs(curve[rival]);
        }
        return later.strength > best.strength + later.margin
                || (isComparable
                        && later.level > best.level
                        && topNear(curve, later.place) * weightOf(curve[later.place])
                                > topNear(curve, rival) + PARABOLA_ERROR + later.margin);
    }

    /** Whether no valley lies between two places, so that peaks there are only ripples. */
    private static boolean isOneHill(double[] curve, int from, int to) {
        double sign = Math.signum(curve[from]);
        return IntStream.rangeClosed(from, to).allMatch(place -> sign * curve[place] > LEAST_CORRELATION);
    }

    private static double weightOf(double correlation) {
        return correlation < 0 ? WEIGHT_OF_INVERSE : 1;
    }

    private static Lag refine(Peak peak) {
        if (peak.level == 0) {
            return new Lag(peak.steps(), peak.curve[peak.place]);
        }
        PolynomialSplineFunction spline = new SplineInterpolator()
                .interpolate(
                        IntStream.rangeClosed(-SPLINE_REACH, SPLINE_REACH)
                                .asDoubleStream()
                                .toArray(),
                        Arrays.copyOfRange(peak.curve, peak.place - SPLINE_REACH, peak.place + SPLINE_REACH + 1));
        // The top is where the slope is 0, between the probe and its neighbour on the side that rises.
        UnivariateFunction slope = spline.polynomialSplineDerivative();
        double side = Math.copySign(1, slope.value(0) * peak.curve[peak.place]);
        double offset = slope.value(0) * slope.value(side) < 0
                ? new BrentSolver(1e-9).solve(Integer.MAX_VALUE, slope, Math.min(0, side), Math.max(0, side))
                : 0;
        return new Lag(
                peak.steps() + Math.round(Math.scalb(offset, peak.level)), Math.clamp(spline.value(offset), -1, 1));
    }
}
