package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.WindowTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projections over a time window, in terms of its outputs. What does not read the window's end can be done
 * once for a row, before the window repeats it.
 */
record SlidRows(Plan.Slide slide, List<Expr> conditions, List<Expr> values) {
    /** Null if the plan is anything else. */
    static @Nullable SlidRows of(Plan plan) {
        if (plan instanceof Plan.Slide slide) {
            return new SlidRows(slide, List.of(), List.copyOf(slide.outputs()));
        }
        SlidRows input = plan instanceof Plan.Filter || plan instanceof Plan.Project
                ? of(plan.inputs().getFirst())
                : null;
        if (input == null) {
            return null;
        }
        return plan instanceof Plan.Filter filter
                ? new SlidRows(
                        input.slide,
                        Exprs.concat(
                                input.conditions, Conjuncts.of(Exprs.substitute(filter.conditions(), input.values))),
                        input.values)
                : new SlidRows(
                        input.slide, input.conditions, Exprs.substitute(((Plan.Project) plan).values(), input.values));
    }

    boolean readsEnd(Expr expr) {
        return Exprs.columns(List.of(expr)).get(slide.end().index());
    }

    /** The rows that enter the window: those with a time, that meet the conditions which do not read its end. */
    Plan entering() {
        return Plan.Filter.of(
                slide.input(),
                Exprs.concat(
                        WindowTimes.isValid(slide.time()),
                        conditions.stream()
                                .filter(condition -> !readsEnd(condition))
                                .toList()));
    }

    List<Expr> conditionsOnEnd() {
        return conditions.stream().filter(this::readsEnd).toList();
    }

    /** Values of the outputs, in terms of the {@link #entering} rows; null if they or a condition read the end. */
    @Nullable
    List<Expr> beforeWindow(List<Expr> exprs) {
        List<Expr> own = Exprs.substitute(exprs, values);
        return conditionsOnEnd().isEmpty() && own.stream().noneMatch(this::readsEnd) ? own : null;
    }
}
