package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.node.InputOrder;
import java.util.BitSet;

/** Makes the nodes of a step's input. */
@FunctionalInterface
interface Lowering {
    /** Outputs that are not {@code used} may become NULL. */
    Flow lower(Plan plan, InputOrder needed, BitSet used);
}
