package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Shape;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on how far in time the packets lie that one row of a query depends on. Each is at most {@link #AGES}.
 *
 * @param windowsNanos how long before its release they may have come: the length of all windows together
 * @param memoryNanos how much longer sliding windows and lags remember them
 * @param partnersNanos how far joins look beyond that, to either side
 * @param overhangNanos how far beyond the window that its time column names they may lie, if the edges of the query's
 *     windows do not meet
 */
public record Reach(long windowsNanos, long memoryNanos, long partnersNanos, long overhangNanos) {
    /** Longer than all time since 1970, and short enough to add a few times to a clock. */
    public static final long AGES = 2_000_000_000_000_000_000L;

    private record Rounding(long stepNanos, long edgeNanos) {
        static @Nullable Rounding of(Expr ofClock) {
            if (!(ofClock instanceof Expr.Call call)
                    || !Set.of("/", ">>", "%").contains(call.function().name())
                    || !Exprs.parts(call).contains(Orderings.CLOCK)) {
                return null;
            }
            Expr exact = call.operands().getFirst();
            double slope = Orderings.slope(exact);
            double step = call.function().name().equals("%")
                    ? Orderings.valueOf(call.operands().getLast()) / slope
                    : 1 / Orderings.slope(call);
            return new Rounding(Math.max(1, Math.round(step)), Math.round(-Orderings.at(exact, 0) / slope));
        }

        boolean meets(Rounding other) {
            long finer = Math.min(stepNanos, other.stepNanos);
            return Math.max(stepNanos, other.stepNanos) % finer == 0 && (edgeNanos - other.edgeNanos) % finer == 0;
        }
    }

    public static Reach of(Plan plan, Parameters values) {
        return new Reach(
                Math.min(AGES, windowsNanos(plan, values)),
                Math.min(AGES, memoryNanos(plan, values)),
                Math.min(AGES, partnersNanos(plan, values)),
                Math.min(AGES, overhangNanos(plan, values)));
    }

    /** How long a packet can matter after the clock has passed it. */
    public long backNanos() {
        return windowsNanos + memoryNanos + partnersNanos;
    }

    /** Each rounding of the time can hide one of its steps. If their edges meet, the coarsest hides the others. */
    private static long overhangNanos(Plan plan, Parameters values) {
        Shape shape = Shapes.of(plan, values);
        if (!shape.hasTime()) {
            return 0;
        }
        Expr time = requireNonNull(plan.outputs().get(shape.timeColumn()).ofClock());
        List<Rounding> all = Exprs.parts(Shapes.withValues(time, values)).stream()
                .distinct()
                .map(Rounding::of)
                .filter(Objects::nonNull)
                .toList();
        return all.stream().allMatch(one -> all.stream().allMatch(one::meets))
                ? 0
                : Math.max(
                        0, (long) all.stream().mapToDouble(Rounding::stepNanos).sum() - shape.windowNanos());
    }

    private static long partnersNanos(Plan plan, Parameters values) {
        double reach = 0;
        for (Plan step : Lineage.steps(plan)) {
            if (step instanceof Plan.Join join && !Lineage.isSelectionOfTable(join.right())) {
                JoinTerms terms =
                        JoinTerms.of(join.conditions(), join.left().outputs().size());
                reach += terms.isBounded()
                        ? Math.max(
                                apartNanos(requireNonNull(terms.until()), values),
                                apartNanos(requireNonNull(terms.since()), values))
                        : Double.POSITIVE_INFINITY;
            }
        }
        return Double.isNaN(reach) ? Long.MAX_VALUE : (long) reach;
    }

    private static long windowsNanos(Plan plan, Parameters values) {
        double all = Lineage.steps(plan).stream()
                .filter(step -> step instanceof Plan.Aggregate || step instanceof Plan.Slide)
                .map(step -> Shapes.of(step, values))
                .mapToDouble(shape -> shape.hasTime()
                        ? (double) shape.windowNanos() + Math.abs(shape.lagNanos())
                        : Double.POSITIVE_INFINITY)
                .sum();
        return Lineage.isStanding(plan) ? (long) all : Long.MAX_VALUE;
    }

    private static long memoryNanos(Plan plan, Parameters values) {
        double memory = 0;
        for (Plan step : Lineage.steps(plan)) {
            if (step instanceof Plan.Slide slide) {
                memory += TimeUnit.SECONDS.toNanos(
                        Math.max(0, slide.hop().range() - slide.hop().slide()));
            } else if (step instanceof Plan.Difference difference) {
                memory += TimeUnit.SECONDS.toNanos(difference.slide());
            } else if (step instanceof Plan.Lag lag) {
                memory += memoryNanos(lag, values);
            }
        }
        return Double.isNaN(memory) ? Long.MAX_VALUE : (long) memory;
    }

    private static double memoryNanos(Plan.Lag lag, Parameters values) {
        Expr bound = lag.time() == null ? null : Orderings.bound(lag.time());
        if (bound != null && lag.within() != null) {
            Expr time = Shapes.withValues(bound, values);
            return Orderings.valueOf(Shapes.withValues(lag.within(), values)) / Orderings.slope(time)
                    + Shapes.stepNanos(time);
        }
        return lag.keys().stream()
                .map(Orderings::bound)
                .filter(Objects::nonNull)
                .mapToDouble(window -> Shapes.stepNanos(Shapes.withValues(window, values)))
                .min()
                .orElse(Double.NaN);
    }

    private static double apartNanos(JoinTerms.Pair pair, Parameters values) {
        Expr left = Shapes.withValues(requireNonNull(Orderings.bound(pair.left())), values);
        Expr right = Shapes.withValues(requireNonNull(Orderings.bound(pair.right())), values);
        return Math.abs(Orderings.at(left, 0) / Orderings.slope(left) - Orderings.at(right, 0) / Orderings.slope(right))
                + Math.max(Shapes.stepNanos(left), Shapes.stepNanos(right));
    }
}
