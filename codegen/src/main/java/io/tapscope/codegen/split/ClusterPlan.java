package io.tapscope.codegen.split;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in three stages. Each tap merges or sorts its own rows, the partitions of a cluster merge or join those of
 * one key from all taps, and a last stage finishes the query.
 *
 * @param tap reads packets, and its outputs are the ports
 * @param ports how the rows of each output of a tap are divided
 * @param topK null unless the query's one port is that of a top-k
 */
public record ClusterPlan(
        NamedQuery query,
        Stage tap,
        List<Port> ports,
        Stage partitioned,
        Stage last,
        @Nullable TopK topK) {
    /** Its nodes read its inputs, which are the outputs of the stage before in their order, and each other. */
    public record Stage(List<NodePlan.Upstream> inputs, List<NodePlan> nodes, List<NodePlan.Upstream> outputs) {}

    /**
     * Rows that leave a tap.
     *
     * @param keys the columns that choose a row's partition
     * @param positions the columns that hold a packet's position on its tap
     */
    public record Port(Schema schema, List<Integer> keys, List<Integer> positions) {}

    /** The nodes of a tap, up to the one that writes its messages. */
    public QueryPlan onTap(long fingerprint, TapRun run, boolean readsIp) {
        List<Expr.Input> windows = topK != null && tap.nodes.getLast().operation() instanceof Operation.Aggregate merge
                ? merge.groups().windows()
                : null;
        var export = new NodePlan(
                query.name(), tap.outputs, new Operation.Export(fingerprint, run, windows), Message.SCHEMA);
        return new QueryPlan(query, Exprs.concat(tap.nodes, List.of(export)), readsIp);
    }

    public QueryPlan inCluster() {
        return new QueryPlan(query, Exprs.concat(partitioned.nodes, last.nodes), false);
    }

    public String explain() {
        return "on each tap\n" + text(tap)
                + (topK == null ? "" : "  quotas hold back the groups outside the top " + topK.wanted() + "\n")
                + "in each partition\n" + text(partitioned) + "at the end\n" + text(last);
    }

    private static String text(Stage stage) {
        return stage.nodes.isEmpty()
                ? "  rows pass through\n"
                : stage.nodes.stream()
                        .map(node -> "  " + node.name() + ": " + PlanText.of(node))
                        .collect(joining());
    }
}
