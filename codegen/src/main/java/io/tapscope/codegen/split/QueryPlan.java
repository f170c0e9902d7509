package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query as a chain of nodes, each reading the one before. The last has the query's name.
 *
 * @param readsIp whether it reads a packet stream that leaves out the frames without IP
 */
public record QueryPlan(NamedQuery query, List<NodePlan> nodes, boolean readsIp) {
    public String name() {
        return query.name();
    }

    public Schema schema() {
        return nodes.getLast().schema();
    }

    /** The query whose running output this one reads; null if it reads packets. */
    public @Nullable String reads() {
        NodePlan.Upstream input = nodes.getFirst().input();
        return input == null ? null : input.name();
    }

    /** Whether it reads bytes of a packet beyond the outermost transport header. */
    public boolean needsWholeFrames() {
        Operation first = nodes.getFirst().operation();
        return (first instanceof Operation.PartialAggregate partial ? partial.select() : first)
                        instanceof Operation.Select select
                && Stream.concat(
                                select.conditions().stream(),
                                select.projections().stream().flatMap(List::stream))
                        .flatMap(expr -> Exprs.parts(expr).stream())
                        .anyMatch(part -> part instanceof Expr.PacketField packet
                                && packet.field().needsWholeFrame());
    }
}
