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

    /** A sine also matches its own inverse half a period away, which is the less natural answer. */
    private static final double WEIGHT_OF_INVERSE = 0.95;

    /** Below this share of a peak's strength, what looks like its higher continuation is an alias. */
    private static final double LEAST_CONTINUATION = 0.9;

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
        // Between the probes of a higher level, the top of a parabola is near enough for a ranking.
        double top =
                level == 0 ? height : Math.min(1, height + (after - before) * Parabola.top(before, height, after) / 4);
        double margin = LEAST_MARGIN + 2 * (1 - height * height) / Math.sqrt((double) overlap);
        return new Peak(level, curve, place, top * smoothing * (sign < 0 ? WEIGHT_OF_INVERSE : 1), margin);
    }

    private static boolean beats(Peak later, Peak best) {
        double[] curve = later.curve;
        double sign = Math.signum(curve[later.place]);
        double placeOfBest = (curve.length - 1) / 2.0 + Math.scalb((double) best.steps(), -later.level);
        int below = (int) Math.floor(placeOfBest);
        int above = (int) Math.ceil(placeOfBest);
        for (int i = Math.min(below, later.place); i <= Math.max(above, later.place); i++) {
            if (sign * curve[i] <= LEAST_CORRELATION) {
                return later.strength > best.strength + later.margin;
            }
        }
        // No valley parts them, so they are ripples on one hill, and this level shows both alike.
        return sign * curve[later.place] > Math.max(sign * curve[below], sign * curve[above])
                && later.strength > LEAST_CONTINUATION * best.strength;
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
