package io.tapscope.registry.state;

import io.tapscope.registry.memory.Memory;

/** Multiply-and-fold hashing under a secret seed, so that a sender of packets cannot choose keys that collide. */
public final class Hashing {
    private Hashing() {}

    /** Adds two words to a hash that started as the seed. */
    public static long words(long hash, long seed, long first, long second) {
        return fold(first ^ hash, second ^ Long.rotateLeft(seed, 29));
    }

    /** Strings that differ only in zeros can collide under any seed, unless the hash has their length already. */
    public static long string(long hash, long seed, long address, long length) {
        long at = 0;
        for (; at + 16 <= length; at += 16) {
            hash = words(hash, seed, Memory.word(address + at), Memory.word(address + at + 8));
        }
        long first = 0;
        if (at + 8 <= length) {
            first = Memory.word(address + at);
            at += 8;
        }
        long tail = 0;
        for (; at < length; at++) {
            tail = tail << 8 | Memory.u8(address + at);
        }
        return words(hash, seed, first, tail);
    }

    /** Spreads the last words over all bits, also when the seed happens to be a poor multiplier. */
    public static long finish(long hash) {
        return hash * 0x9e37_79b9_7f4a_7c15L;
    }

    private static long fold(long left, long right) {
        return (left * right) ^ Math.multiplyHigh(left, right);
    }
}
