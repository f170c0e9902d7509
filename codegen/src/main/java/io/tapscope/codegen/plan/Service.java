package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.Statement;
import java.util.List;

/**
 * What a query's options ask of the run-time system.
 *
 * @param memoryBytes its own budget, or 0 if it has none
 */
public record Service(long memoryBytes, Shedding shedding, List<Statement.Option> sinks) {
    public static final Service DEFAULT = new Service(0, Shedding.NEVER, List.of());
}
