package io.tapscope.codegen.split;

import io.tapscope.registry.type.Schema;
import java.util.List;

/**
 * One node of a split query.
 *
 * @param inputs none for a low-level node, which runs on the capture threads
 */
public record NodePlan(String name, List<Upstream> inputs, Operation operation, Schema schema) {
    /** The node that another reads, which may be the last of another query. */
    public record Upstream(String name, Schema schema) {}
}
