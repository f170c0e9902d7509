package io.tapscope.codegen.plan;

/**
 * What a query's options ask of the run-time system.
 *
 * @param memoryBytes its own budget, or 0 if it has none
 */
public record Service(long memoryBytes, Shedding shedding) {
    public static final Service DEFAULT = new Service(0, Shedding.NEVER);
}
