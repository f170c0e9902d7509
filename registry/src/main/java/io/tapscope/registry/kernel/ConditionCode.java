package io.tapscope.registry.kernel;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import java.util.function.BiFunction;

/**
 * A compiled condition.
 *
 * @param isPure whether testing it on more rows or on fewer changes nothing else, not even a count of overflows
 * @param binder supplies the values that the generated code refers to
 */
public record ConditionCode(
        Condition condition, boolean isPure, BiFunction<Parameters, NodeContext, Evaluation> binder) {}
