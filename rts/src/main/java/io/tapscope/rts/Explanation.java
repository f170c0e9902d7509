package io.tapscope.rts;

import io.tapscope.codegen.split.PlanText;
import io.tapscope.registry.type.Schema;
import java.util.List;

/**
 * The plan of one query.
 *
 * @param nodes each after those that it reads
 */
public record Explanation(String name, Schema schema, List<Step> nodes) {
    /** The {@code text} is what {@link Query#explain} has after the node's name. */
    public record Step(String name, boolean lowLevel, String text) {}

    static Explanation of(Query query) {
        return new Explanation(
                StandingQuery.shown(query.name()),
                query.schema(),
                query.plan().nodes().stream()
                        .map(node -> new Step(node.name(), node.inputs().isEmpty(), PlanText.of(node)))
                        .toList());
    }
}
