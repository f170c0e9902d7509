package io.tapscope.codegen.plan;

import io.tapscope.registry.plugin.ObjectGrouper;

/**
 * How two partial states combine. Each is associative and commutative, and a state whose first column is NULL changes
 * nothing, so rows can be merged in any order and in any number of steps.
 */
public enum Merge {
    /** Never NULL: its empty state is 0. */
    COUNT,
    /** Of numbers that are not negative, so an overflow can simply stay, as -1. */
    NARROW_SUM,
    /** Two columns, the low and the high half of 128 bits, so that only the final value can overflow. */
    WIDE_SUM,
    FLOAT_SUM,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    /** A value, and then the columns that give its place in the stream. */
    EARLIEST,
    LATEST,
    /** An accumulator, in the columns that {@link ObjectGrouper} describes. */
    OBJECT;

    /** Whether a merged value can need more bits than any that went in. */
    public boolean grows() {
        return this == COUNT || this == NARROW_SUM || this == WIDE_SUM || this == FLOAT_SUM;
    }
}
