package io.tapscope.registry.kernel;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.type.Schema;
import java.util.function.Function;

/**
 * A compiled filter and projection, from which each thread makes its own {@link Selection}.
 *
 * @param projections how many rows each selected row gives
 * @param binder supplies the values that the generated code refers to
 */
public record SelectorCode(
        Selector selector, Schema output, int projections, Function<NodeContext, Evaluation> binder) {}
