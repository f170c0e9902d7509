package io.tapscope.codegen.split;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projections that no node performs yet. They gather here, written in terms of their source, so that a
 * whole chain of them becomes one loop in the next node.
 *
 * @param source null for packets
 */
record Flow(NodePlan.@Nullable Upstream source, List<Expr> conditions, List<Expr> values) {
    static Flow of(NodePlan.Upstream source, List<? extends Expr> values) {
        return new Flow(source, List.of(), List.copyOf(values));
    }

    Flow filter(List<Expr> more) {
        return new Flow(
                source,
                Stream.concat(conditions.stream(), inSourceTerms(more).stream()).toList(),
                values);
    }

    Flow project(List<Expr> projection) {
        return new Flow(source, conditions, inSourceTerms(projection));
    }

    List<Expr> inSourceTerms(List<Expr> exprs) {
        return Exprs.substitute(exprs, values);
    }

    /** What orders the rows of the source. */
    List<Expr> place() {
        return source == null
                ? List.of(new Expr.PacketField(Fields.TIMESTAMP), new Expr.PacketField(Fields.POSITION))
                : List.of(new Expr.RowNumber());
    }

    Operation.Select select(List<List<Expr>> projections) {
        return new Operation.Select(Conjuncts.of(conditions), projections);
    }
}
