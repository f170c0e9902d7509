package io.tapscope.registry.kernel;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A compiled filter and projection, from which each thread makes its own {@link Selection}.
 *
 * @param projections how many rows each selected row gives
 * @param parameters the keys of those that it reads
 * @param binder supplies the values that the projection refers to
 */
public record SelectorCode(
        List<ConditionCode> conditions,
        Selector selector,
        Schema output,
        int projections,
        Set<String> parameters,
        BiFunction<Parameters, NodeContext, Evaluation> binder) {}
