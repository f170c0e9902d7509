package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query as nodes, each after those that it reads. The last has the query's name.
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

    /** The queries whose running output this one reads. */
    public List<String> reads() {
        List<String> own = nodes.stream().map(NodePlan::name).toList();
        return nodes.stream()
                .flatMap(node -> node.inputs().stream())
                .map(NodePlan.Upstream::name)
                .filter(name -> !own.contains(name))
                .distinct()
                .toList();
    }

    /** Whether it reads bytes of a packet beyond the outermost transport header. */
    public boolean needsWholeFrames() {
        return nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.operation().ofPackets()))
                .flatMap(select -> select.expressions().stream())
                .flatMap(expr -> Exprs.parts(expr).stream())
                .anyMatch(part -> part instanceof Expr.PacketField packet
                        && packet.field().needsWholeFrame());
    }

    /** Whether it is quicker if the capture threads' rows are taken in the order of their times. */
    public boolean prefersStep() {
        return decodes() || nodes.stream().anyMatch(node -> node.operation() instanceof Operation.CoarseSort);
    }

    public boolean decodes() {
        return nodes.stream()
                .anyMatch(node -> node.operation() instanceof Operation.Decode
                        || node.operation() instanceof Operation.Defragment);
    }
}
