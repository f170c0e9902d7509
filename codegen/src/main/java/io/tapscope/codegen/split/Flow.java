package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projections that no node performs yet. They gather here, written in terms of their source, so that a
 * whole chain of them becomes one loop in the next node.
 *
 * @param source null if the next node is to be a low-level one
 * @param intake how that node gets its rows
 * @param sortedBy what the rows must still be sorted by to be in the order of the stream; the first follows the clock
 */
record Flow(
        NodePlan.@Nullable Upstream source,
        Intake intake,
        List<Expr> conditions,
        List<Expr> values,
        List<Expr> sortedBy) {
    Flow(NodePlan.@Nullable Upstream source, List<Expr> conditions, List<Expr> values, List<Expr> sortedBy) {
        this(source, Intake.PACKETS, conditions, values, sortedBy);
    }

    Flow through(Intake other) {
        return new Flow(source, other, conditions, values, sortedBy);
    }

    static Flow of(NodePlan.Upstream source, List<? extends Expr> values) {
        return new Flow(source, List.of(), List.copyOf(values), List.of());
    }

    Flow filter(List<Expr> more) {
        return new Flow(source, intake, Exprs.concat(conditions, inSourceTerms(more)), values, sortedBy);
    }

    Flow project(List<Expr> projection) {
        return new Flow(source, intake, conditions, inSourceTerms(projection), sortedBy);
    }

    List<Expr> inSourceTerms(List<Expr> exprs) {
        return Exprs.substitute(exprs, values);
    }

    /** What orders the rows of the source. */
    List<Expr> place() {
        return sortedBy.isEmpty() ? List.of(new Expr.RowNumber()) : sortedBy;
    }

    Operation.Select select(List<List<Expr>> projections) {
        return new Operation.Select(Conjuncts.of(conditions), projections);
    }
}
