package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes of one query, as they are added. */
final class Chain {
    private final String query;
    private final List<NodePlan> nodes = new ArrayList<>();

    Chain(String query) {
        this.query = query;
    }

    NodePlan.Upstream add(
            NodePlan.@Nullable Upstream input, Operation operation, List<Expr.Input> columns, int keyColumns) {
        NodePlan node =
                new NodePlan(query + "#" + (nodes.size() + 1), input, operation, List.copyOf(columns), keyColumns);
        nodes.add(node);
        return new NodePlan.Upstream(node.name(), node.schema());
    }

    /** Ends the chain in a node that has the query's name and these columns. */
    List<NodePlan> finish(Flow flow, List<Expr.Input> columns) {
        add(flow.source(), flow.select(List.of(flow.values())), columns, 0);
        NodePlan last = nodes.removeLast();
        nodes.add(new NodePlan(query, last.input(), last.operation(), last.columns(), 0));
        return List.copyOf(nodes);
    }
}
