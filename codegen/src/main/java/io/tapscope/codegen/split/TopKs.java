package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.tuple.SortKey;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Recognises an aggregate of which only the largest groups are wanted, by a total that taps can only add to. */
final class TopKs {
    /** Beyond this, asking for keys saves little. */
    private static final int MOST_WANTED = 10_000;

    private TopKs() {}

    /** Null if any group may matter. {@code readerOf} gives a node's only reader, if it has just one. */
    static @Nullable TopK of(NodePlan node, Function<NodePlan, @Nullable NodePlan> readerOf) {
        NodePlan projection = readerOf.apply(node);
        NodePlan sorting = projection == null ? null : readerOf.apply(projection);
        if (projection == null
                || sorting == null
                || !(node.operation() instanceof Operation.Aggregate aggregate)
                || !(projection.operation() instanceof Operation.Select select)
                || !(sorting.operation() instanceof Operation.Sort sort)
                || !select.conditions().isEmpty()
                || aggregate.hasTotal()
                || aggregate.groups().windows().size() > 1
                || sort.wantedPerWindow() < 1
                || sort.wantedPerWindow() > MOST_WANTED
                || sort.keys().size() == sort.windowKeys()) {
            return null;
        }
        List<Expr> order = sort.keys().stream()
                .map(key -> select.projections().getFirst().get(key.column()))
                .toList();
        BitSet besidesWindows = Exprs.columns(order.subList(0, sort.windowKeys()));
        besidesWindows.andNot(Exprs.columns(aggregate.groups().windows()));
        SortKey rank = sort.keys().get(sort.windowKeys());
        for (Operation.StateColumns state : aggregate.groups().states()) {
            AggregateFunction total = state.merge() == Merge.COUNT ? AggregateFunction.COUNT : AggregateFunction.SUM;
            if ((state.merge() == Merge.COUNT || state.merge() == Merge.NARROW_SUM)
                    && total.finish(List.of(state.state())).equals(order.get(sort.windowKeys()))
                    && rank.descending()
                    && !(rank.nullsFirst()
                            && node.schema().column(state.first()).nullable())
                    && besidesWindows.isEmpty()) {
                return new TopK(node.schema(), state.first(), (int) sort.wantedPerWindow());
            }
        }
        return null;
    }
}
