package io.tapscope.codegen.generate;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * The Java source of one query: a class for each condition, each projection, each kind of group, and each set of
 * windows.
 */
public final class QuerySource {
    final GeneratedClasses classes;
    final Map<String, LongFunction<Node.Factory<Batch>>> lowLevel = new HashMap<>();
    final Map<String, Node.Factory<TupleBatch>> highLevel = new HashMap<>();
    private final QueryPlan plan;

    /**
     * Code that {@code isGeneric} is handed its literals, so that many queries can share it.
     *
     * @param mostEarlyWindows how many of the open windows of a range of time report if they close before their end
     */
    public QuerySource(QueryPlan plan, boolean isGeneric, int mostEarlyWindows) {
        this.plan = plan;
        classes = new GeneratedClasses(isGeneric);
        NodeFactories factories = new NodeFactories(classes, mostEarlyWindows);
        for (NodePlan node : plan.nodes()) {
            if (!node.inputs().isEmpty()) {
                highLevel.put(node.name(), factories.highLevel(node));
            } else if (!(node.operation() instanceof Operation.Feed
                    || node.operation() instanceof Operation.TableRows)) {
                lowLevel.put(node.name(), new LowLevelFactories(classes).of(node.operation(), null, node.schema()));
            }
        }
    }

    /** The source for people. The comment with the query is not compiled, and the rest holds none of its text. */
    public String annotated() {
        String about = "Generated for " + plan.name() + " " + plan.schema() + " from:\n\n"
                + plan.query().span().text();
        // Java reads a backslash and a u as an escape even in a comment, and it could spell a line end.
        return about.lines()
                .map(line -> ("// " + line.replaceAll("\\p{Cc}", " ").replace("\\", "\\\\")).stripTrailing())
                .collect(joining("\n", "", "\n\n" + classes.source()));
    }

    QueryPlan plan() {
        return plan;
    }
}
