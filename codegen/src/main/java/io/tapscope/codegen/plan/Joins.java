package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Span;
import io.tapscope.highlevel.join.JoinKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds joins, with each condition as far down as it can go, and infers the order of their columns. */
public final class Joins {
    private Joins() {}

    /** The conditions see the left columns and then the right ones. For any kind but {@link JoinKind#GROUP}. */
    public static Plan of(Span span, JoinKind kind, Plan left, Plan right, List<Expr> conditions) {
        Sides sides = Sides.of(kind, left, right, conditions);
        Plan lookup = TableLookups.of(kind, sides.left, sides.right, sides.conditions);
        if (lookup != null) {
            return lookup;
        }
        JoinTerms terms = sides.terms();
        List<Expr.Input> leftColumns = sides.left.outputs().stream()
                .map(column -> kind.givesRightColumns()
                        ? new Expr.Input(
                                column.index(),
                                column.column().with(column.ordering().withStrict(false)),
                                column.ofClock(),
                                column.isWindow())
                        : column)
                .toList();
        List<Expr.Input> rightColumns = sides.right.outputs().stream()
                .filter(_ -> kind.givesRightColumns())
                .map(column -> kind == JoinKind.LEFT ? column.unordered().orNull() : ordered(column, terms))
                .toList();
        return new Plan.Join(
                span,
                kind,
                sides.left,
                sides.right,
                sides.conditions,
                List.of(),
                terms.isBounded(),
                Exprs.pair(leftColumns, rightColumns));
    }

    /**
     * Each left row with aggregates over its partners.
     *
     * @param seenTimes the left columns that hold a time that has been seen, and so bound a wait like an ordered one
     */
    public static Plan grouping(
            Span span,
            Plan left,
            Plan right,
            List<Expr> conditions,
            List<AggregateCall> calls,
            List<Expr.Input> results,
            BitSet seenTimes) {
        Sides sides = Sides.of(JoinKind.GROUP, left, right, conditions);
        JoinTerms terms = sides.terms();
        JoinTerms.Pair until = terms.until();
        JoinTerms.Pair since = terms.since();
        boolean bounded = terms.isBounded()
                || (until != null
                        && since != null
                        && since.bothFollowClock()
                        && Exprs.columns(List.of(until.left())).intersects(seenTimes));
        return new Plan.Join(
                span,
                JoinKind.GROUP,
                sides.left,
                sides.right,
                sides.conditions,
                calls,
                bounded,
                Exprs.pair(sides.left.outputs(), results));
    }

    /** Filters a plan, inside its joins where that gives the same rows. */
    public static Plan filter(Plan plan, List<Expr> conditions) {
        Plan below = plan;
        while (below instanceof Plan.Project || below instanceof Plan.Filter) {
            below = below.inputs().getFirst();
        }
        if (conditions.isEmpty() || !(below instanceof Plan.Join join) || join.kind() == JoinKind.GROUP) {
            return Plan.Filter.of(plan, Exprs.substitute(conditions, plan.outputs()));
        }
        if (plan instanceof Plan.Project project) {
            Plan input = filter(project.input(), Exprs.substitute(conditions, project.values()));
            return Plan.Project.of(
                    input,
                    plan.outputs().stream().map(Expr.Input::name).toList(),
                    Exprs.substitute(project.values(), input.outputs()));
        }
        if (plan instanceof Plan.Filter filter) {
            return filter(filter.input(), Exprs.concat(filter.conditions(), conditions));
        }
        if (join.kind() == JoinKind.INNER) {
            return of(join.span(), join.kind(), join.left(), join.right(), Exprs.concat(join.conditions(), conditions));
        }
        Map<Boolean, List<Expr>> isLeft = Conjuncts.of(conditions).stream()
                .collect(Collectors.partitioningBy(condition ->
                        JoinTerms.isLeft(condition, join.left().outputs().size())));
        Plan joined = of(
                join.span(),
                join.kind(),
                filter(join.left(), requireNonNull(isLeft.get(true))),
                join.right(),
                join.conditions());
        return Plan.Filter.of(joined, Exprs.substitute(requireNonNull(isLeft.get(false)), joined.outputs()));
    }

    /** The inputs with the conditions that concern only one of them, and the conditions that are left. */
    public record Sides(Plan left, Plan right, List<Expr> conditions) {
        public static Sides of(JoinKind kind, Plan leftInput, Plan rightInput, List<Expr> all) {
            int width = leftInput.outputs().size();
            List<Expr> onLeft = new ArrayList<>();
            List<Expr> onRight = new ArrayList<>();
            List<Expr> onBoth = new ArrayList<>();
            for (Expr condition : Conjuncts.of(all)) {
                if (JoinTerms.isRight(condition, width)) {
                    onRight.add(JoinTerms.ofRight(condition, width));
                } else if (JoinTerms.isLeft(condition, width) && (kind == JoinKind.INNER || kind == JoinKind.SEMI)) {
                    onLeft.add(condition);
                } else {
                    onBoth.add(condition);
                }
            }
            Plan left = filter(leftInput, onLeft);
            Plan right = filter(rightInput, onRight);
            List<JoinTerms.Pair> timed =
                    JoinTerms.compared(Exprs.substitute(onBoth, Exprs.pair(left.outputs(), right.outputs())), width)
                            .stream()
                            .filter(pair -> Orderings.of(pair.left()).isOrdered()
                                    && Orderings.of(pair.right()).isOrdered())
                            .toList();
            left = Clocks.following(
                    left, timed.stream().map(JoinTerms.Pair::left).toList());
            right = Clocks.following(
                    right, timed.stream().map(JoinTerms.Pair::right).toList());
            return new Sides(left, right, Exprs.substitute(onBoth, Exprs.pair(left.outputs(), right.outputs())));
        }

        public JoinTerms terms() {
            return JoinTerms.of(conditions, left.outputs().size());
        }
    }

    /** Rows leave in the order of the left input, so a right column is ordered only as far as that binds it. */
    private static Expr.Input ordered(Expr.Input column, JoinTerms terms) {
        for (JoinTerms.Pair key : terms.keys()) {
            if (key.right().equals(column) && Orderings.bound(key.left()) != null) {
                Expr.Input twin = Orderings.column(column.index(), column.name(), key.left());
                return new Expr.Input(
                        column.index(),
                        column.column().with(twin.ordering().withStrict(false)),
                        twin.ofClock(),
                        twin.isWindow());
            }
        }
        JoinTerms.Pair since = terms.since();
        Expr own = column.ofClock();
        if (since == null || own == null || !terms.isBounded()) {
            return column.unordered();
        }
        Expr floor = requireNonNull(Orderings.bound(since.left()));
        Expr measure = requireNonNull(Orderings.bound(since.right()));
        Expr earliest = Orderings.of(since.right()).isSorted() ? Clocks.earliest(measure, floor) : null;
        Expr bound = since.right().equals(column)
                ? floor
                : earliest == null ? null : Exprs.substitute(own, List.of(earliest));
        return bound == null
                ? column.unordered()
                : column.ordered(column.ordering().withBand(band(column, terms)), bound);
    }

    private static double band(Expr.Input column, JoinTerms terms) {
        JoinTerms.Pair since = requireNonNull(terms.since());
        JoinTerms.Pair until = requireNonNull(terms.until());
        List<Expr> bounds = Stream.of(since.left(), since.right(), until.left(), until.right())
                .map(value -> requireNonNull(Orderings.bound(value)))
                .toList();
        double slope = Orderings.slope(bounds.get(1));
        List<Double> starts = bounds.stream()
                .map(bound -> Math.abs(Orderings.slope(bound) / slope - 1) < 1e-6
                        ? Orderings.valueOf(Exprs.substitute(bound, List.of(Expr.Constant.of(0))))
                        : Double.NaN)
                .toList();
        double width = (starts.get(2) - starts.get(3))
                - (starts.get(0) - starts.get(1))
                + Orderings.of(since.left()).band();
        double ratio = Math.abs(Orderings.slope(requireNonNull(column.ofClock())) / slope);
        double band = Math.ceil((width + (ratio > 1.000_001 ? 1 : 0)) * ratio - 1e-6)
                + column.ordering().band();
        return band > 0 ? band : Double.POSITIVE_INFINITY;
    }
}
