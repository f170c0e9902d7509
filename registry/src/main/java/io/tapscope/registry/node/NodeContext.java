package io.tapscope.registry.node;

import io.tapscope.registry.memory.Allocator;
import java.util.Set;

/**
 * What the run-time system gives to one instance of a node.
 *
 * @param parameters the values at its start
 * @param keyParameters those that are part of a window or group key of its query, or of one that it reads
 */
public record NodeContext(
        Allocator allocator, NodeCounters counters, Output output, Parameters parameters, Set<String> keyParameters) {

    /** For work that belongs to no node, and so counts nothing and sends nothing. */
    public static NodeContext silent(Allocator allocator, Parameters parameters) {
        return new NodeContext(allocator, new NodeCounters(), Output.ofRows(_ -> {}), parameters, Set.of());
    }

    /** Whether the open windows end at this command, because their keys get another meaning. */
    public boolean restartsAt(Command command) {
        return command instanceof Command.Change change && change.changed().hasAnyOf(keyParameters);
    }

    /** For a node that runs inside another. */
    public NodeContext writingTo(Output inner) {
        return new NodeContext(allocator, counters, inner, parameters, keyParameters);
    }
}
