package io.tapscope.registry.protocol;

import java.util.function.IntFunction;

/** Turns packets into {@link Rows}, on one thread. What it gives must depend only on the packets and their times. */
public interface Decoder {
    /** The state of so many packets stays in the nearest caches until their turn. */
    int MOST_FORESEEN = 128;
    /** May throw a {@link MalformedException}, which is counted. */
    void accept(Packet packet);

    /** A look at the packets that will come next, to bring their state into the cache. */
    default void foresee(IntFunction<Packet> packets, int count) {}

    /** No packet of an earlier second will come. */
    default void advance(long second) {}

    /** The input has ended, or its clock was set back: all state must go. */
    default void finish() {}

    /** The earliest second that a row could have which comes of its state. Windows stay open from there on. */
    default long heldSecond() {
        return Long.MAX_VALUE;
    }
}
