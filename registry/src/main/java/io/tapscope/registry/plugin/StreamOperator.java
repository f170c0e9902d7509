package io.tapscope.registry.plugin;

import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;

/**
 * A step that a query calls in FROM, as {@code name(stream, argument, ...)}. The arguments are literals: a Long,
 * Double, Boolean or String. Its node gets the rows in the order of the stream, and passes on every command.
 */
public interface StreamOperator {
    String name();

    /**
     * The names of the columns that it needs, in the order that it wants them; only those leave the capture threads.
     */
    default List<String> reads(Schema available, List<Object> arguments) {
        return available.names();
    }

    /**
     * Whether the first column that it reads and the first that it gives are a tick. Its node then gets the rows sorted
     * by tick, and those of one tick with no command between them. The tick that it gives is ordered like the one that
     * it reads, whatever their names.
     */
    default boolean readsTicks() {
        return false;
    }

    /**
     * The columns that it gives. One that is declared ordered must have the name of an ordered input column, and must
     * keep to that column's heartbeats.
     *
     * @throws IllegalArgumentException with a message for the user, if the input or the arguments are unfit
     */
    Schema output(Schema input, List<Object> arguments);

    /** For {@code explain}: the bound on what its node holds, or what that grows with; empty if it holds nothing. */
    default String state() {
        return "what the operator keeps";
    }

    /** Starts a node that reads rows of {@code input} and writes rows of {@code output}. */
    Node<TupleBatch> start(Schema input, Schema output, List<Object> arguments, NodeContext context);
}
