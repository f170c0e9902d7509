package io.tapscope.codegen.split;

import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Function;

/**
 * Adds the first nodes of a query, once it is known what is asked of their rows. Most of those may come straight from
 * the capture threads, and the others by way of reassembly.
 */
@FunctionalInterface
interface Intake {
    Intake PACKETS = (graph, select, lowLevel, schema) -> graph.add(List.of(), lowLevel.apply(select), schema);

    /** On a capture thread, {@code lowLevel} takes the place of the selection, and may aggregate its rows too. */
    NodePlan.Upstream add(
            Graph graph, Operation.Select select, Function<Operation.Select, Operation> lowLevel, Schema schema);
}
