package io.tapscope.registry.plugin;

import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.function.Supplier;

/**
 * One overload of an aggregate whose state is an object. Calls that differ only in their result arguments share it.
 *
 * @param parameters those that are evaluated for each row; a row in which one is NULL is left out
 * @param resultParameters those that follow them in a call, and are given to {@link Accumulator#result}
 * @param inOrder whether it needs all rows in the order of the stream, and so cannot be split
 * @param running whether its state outlives a window in a query with CLOSING_WHEN
 */
public record AggregateDefinition(
        String name,
        List<Type> parameters,
        List<Type> resultParameters,
        Type result,
        boolean inOrder,
        boolean running,
        Supplier<Accumulator> empty) {

    /** One whose states can be merged in any order, so that it runs on the capture threads too. */
    public static AggregateDefinition splittable(
            String name, List<Type> parameters, Type result, Supplier<Accumulator> empty) {
        return new AggregateDefinition(name, parameters, List.of(), result, false, false, empty);
    }
}
