package io.tapscope.codegen.plan;

import io.tapscope.registry.plugin.AggregateDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one state of an aggregate, with the values that they have for a single row.
 *
 * @param running whether it outlives its window
 * @param object the aggregate, if the state is an accumulator
 */
public record State(
        Merge merge,
        List<Expr> columns,
        boolean running,
        @Nullable AggregateDefinition object) {
    public State(Merge merge, List<Expr> columns) {
        this(merge, columns, false, null);
    }

    public State in(List<? extends Expr> others) {
        return new State(merge, List.copyOf(others), running, object);
    }
}
