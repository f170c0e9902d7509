package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.Statement;
import java.util.List;

/**
 * What a query's options ask of the run-time system.
 *
 * @param memoryBytes its own budget, or 0 if it has none
 */
public record Service(long memoryBytes, Shedding shedding, List<Statement.Option> sinks, Routing routing) {
    public static final Service DEFAULT = new Service(0, Shedding.NEVER, List.of(), Routing.ANY);

    /** How the packets of one conversation are spread over the taps of a cluster. */
    public enum Routing {
        ANY,
        /** One tap sees them all. */
        SYMMETRIC
    }
}
