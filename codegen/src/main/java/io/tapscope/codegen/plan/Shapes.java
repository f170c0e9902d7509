package io.tapscope.codegen.plan;

import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Tells the time, the keys and the measures among a plan's columns. */
public final class Shapes {
    /** A column that is further from the clock counts from some other day than the first of 1970. */
    private static final double LARGEST_OFFSET_NANOS = 366 * 86_400e9;

    private final IdentityHashMap<Plan, BitSet> known = new IdentityHashMap<>();

    private Shapes() {}

    public static Shape of(Plan plan, Parameters values) {
        BitSet grouped = new Shapes().groupKeys(plan);
        List<Integer> measures = new ArrayList<>();
        List<Integer> keys = new ArrayList<>();
        List<Expr.Input> columns = plan.outputs();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).ofClock() == null) {
                (columns.get(i).type().isNumber() && !grouped.get(i) ? measures : keys).add(i);
            }
        }
        for (int i = 0; i < columns.size(); i++) {
            Expr bound = columns.get(i).ofClock();
            if (bound != null && columns.get(i).type().isInteger()) {
                Expr ofClock = withValues(bound, values);
                long unit = Math.round(1 / Orderings.slope(ofClock));
                double lag = -Orderings.at(ofClock, 0) * unit;
                if (unit > 0 && Math.abs(lag) <= LARGEST_OFFSET_NANOS) {
                    long window = Math.max(unit, stepNanos(ofClock));
                    boolean isWindowed =
                            Lineage.hasWindows(plan) && (grouped.get(i) || window > WindowTimes.NANOS_PER_SECOND);
                    return new Shape(i, unit, window, Math.round(lag), overlapNanos(plan), isWindowed, measures, keys);
                }
            }
        }
        Shape below = plan.inputs().size() == 1 ? of(plan.inputs().getFirst(), values) : null;
        return new Shape(
                -1, 0, below == null ? 0 : below.ownWindowNanos(), 0, overlapNanos(plan), false, measures, keys);
    }

    static Expr withValues(Expr expr, Parameters values) {
        return Exprs.replaceLeaves(expr, leaf -> valueOf(leaf, values));
    }

    private static long overlapNanos(Plan plan) {
        return TimeUnit.SECONDS.toNanos(Lineage.steps(plan).stream()
                .mapToLong(step -> step instanceof Plan.Slide slide
                        ? Math.max(0, slide.hop().range() - slide.hop().slide())
                        : 0)
                .sum());
    }

    /** The coarsest rounding within a function of the clock. */
    static long stepNanos(Expr ofClock) {
        double step = 0;
        for (Expr part : Exprs.parts(ofClock)) {
            if (part instanceof Expr.Call call && Exprs.parts(call).contains(Orderings.CLOCK)) {
                double own = call.function().name().equals("%")
                        ? Orderings.valueOf(call.operands().getLast())
                                / Orderings.slope(call.operands().getFirst())
                        : 1 / Orderings.slope(call);
                step = Double.isFinite(own) ? Math.max(step, own) : step;
            }
        }
        return Math.round(step);
    }

    private static Expr valueOf(Expr leaf, Parameters values) {
        String text = leaf instanceof Expr.Parameter parameter ? values.values().get(parameter.key()) : null;
        return text != null && leaf instanceof Expr.Parameter parameter
                ? new Expr.Constant(leaf.type(), parameter.declared().parse(text))
                : leaf;
    }

    /** The columns that follow from the keys of a grouping alone. */
    private BitSet groupKeys(Plan plan) {
        BitSet keys = known.get(plan);
        if (keys != null) {
            return keys;
        }
        keys = new BitSet();
        switch (plan) {
            case Plan.Aggregate aggregate -> keys.set(0, aggregate.keyColumns().size());
            case Plan.Project project -> {
                for (int i = 0; i < project.values().size(); i++) {
                    BitSet others = Exprs.columns(List.of(project.values().get(i)));
                    boolean isConstant = others.isEmpty();
                    others.andNot(groupKeys(project.input()));
                    keys.set(i, !isConstant && others.isEmpty());
                }
            }
            case Plan.Join join -> {
                keys.or(groupKeys(join.left()));
                for (int i : groupKeys(join.right()).stream().toArray()) {
                    keys.set(join.left().outputs().size() + i, join.calls().isEmpty());
                }
            }
            case Plan.Updates updates -> keys.or(groupKeys(updates.relation()));
            case Plan.Apply _, Plan.Sample _, Plan.Decode _ -> {}
            default -> plan.inputs().stream().map(this::groupKeys).forEach(keys::or);
        }
        known.put(plan, keys);
        return keys;
    }
}
