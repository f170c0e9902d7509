package io.tapscope.protocols.tcp;

import io.tapscope.protocols.state.Pieces;
import org.jspecify.annotations.Nullable;

/** One direction of a connection. Offsets count bytes from some first sequence number, and do not wrap. */
final class Side {
    static final long UNKNOWN = Long.MIN_VALUE;

    /** The offset of the next byte to deliver. Without a SYN it is known only after a wait for stragglers. */
    long next = UNKNOWN;

    long finAt = Long.MAX_VALUE;
    long lastNanos;
    int base;
    /** The sequence number of the first byte, once {@link #next} is known. */
    int start;

    boolean hasBase;
    boolean isWhole;
    boolean hasEnded;

    @Nullable
    Pieces waiting;

    long offsetOf(int sequence) {
        base = hasBase ? base : sequence;
        hasBase = true;
        long near = next == UNKNOWN ? 0 : next;
        return near + (sequence - (int) (base + near));
    }

    void startAt(long offset) {
        next = offset;
        start = (int) (base + offset);
    }

    /** The waiting piece that comes next, if there is no hole before it. */
    Pieces.@Nullable Piece ready() {
        return waiting != null && waiting.first().offset() == next ? waiting.first() : null;
    }

    long waitingBytes() {
        return waiting == null ? 0 : waiting.heapBytes();
    }
}
