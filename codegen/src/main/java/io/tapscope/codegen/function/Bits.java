package io.tapscope.codegen.function;

/**
 * Comparisons that give 0 or 1 by arithmetic. Traffic is too mixed for branches: the JIT compiler keeps one wherever a
 * side is under a fifth of the cases, and the processor then mispredicts each of those.
 */
public final class Bits {
    private Bits() {}

    public static long isZero(long a) {
        return ((a - 1) & ~a) >>> 63;
    }

    public static long less(long a, long b) {
        return ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >>> 63;
    }
}
