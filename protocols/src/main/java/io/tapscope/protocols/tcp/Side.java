package io.tapscope.protocols.tcp;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Pieces;
import org.jspecify.annotations.Nullable;

/** One direction of a connection. Offsets count bytes from some first sequence number, and do not wrap. */
final class Side {
    static final long UNKNOWN = Long.MIN_VALUE;

    /** An acknowledgment that lies further from the bytes at hand is taken for a wrong one. */
    private static final int MOST_MISSED_BYTES = 16 << 20;

    /** The offset of the next byte to deliver. Without a SYN it is known only after a wait for stragglers. */
    long next = UNKNOWN;

    long finAt = Long.MAX_VALUE;
    long lastNanos;
    int base;
    /** The sequence number of the first byte. Until {@link #next} is known, the lowest that was acknowledged, or 0. */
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

    /** Notes what the other side has received. */
    void acknowledge(int acknowledgment) {
        if (next == UNKNOWN && acknowledgment != 0 && (start == 0 || acknowledgment - start < 0)) {
            start = acknowledgment;
        }
    }

    /** Without a SYN it starts at the lowest byte that has come, or that the other side was still waiting for. */
    void settle() {
        if (next == UNKNOWN && waiting != null) {
            long lowest = waiting.first().offset();
            startAt(lowest - (start == 0 ? 0 : credibleDistance(start, (int) (base + lowest))));
        }
    }

    /** Whether the other side had received bytes of this one that are not delivered yet. */
    boolean isBehind(int acknowledgment) {
        return next == UNKNOWN ? acknowledgment != 0 && waiting != null : missed(acknowledgment) > 0;
    }

    /** How much of its hole the other side had received when it sent its first waiting piece. */
    long holeKnownTo(Side other) {
        return other.waiting == null
                ? 0
                : Math.min(hole(), missed(other.waiting.first().acknowledgment()));
    }

    /** The bytes before the first waiting piece that have not come. */
    long hole() {
        return waiting == null || next == UNKNOWN ? 0 : waiting.first().offset() - next;
    }

    /** The waiting piece that comes next, if nothing is missing that was sent before it on either side. */
    Pieces.@Nullable Piece ready(Side other) {
        Pieces.Piece piece = waiting == null ? null : waiting.first();
        return piece != null && piece.offset() == next && !other.isBehind(piece.acknowledgment()) ? piece : null;
    }

    long reachBefore(long nanos) {
        return waiting == null ? UNKNOWN : waiting.reachBefore(nanos);
    }

    long earliestNanos() {
        return waiting == null ? Holds.NONE : waiting.earliestNanos();
    }

    private int missed(int acknowledgment) {
        return acknowledgment != 0 && next < finAt ? credibleDistance((int) (base + next), acknowledgment) : 0;
    }

    /** Between two sequence numbers; 0 if it is backwards or too far. */
    private static int credibleDistance(int from, int to) {
        int distance = to - from;
        return distance > 0 && distance <= MOST_MISSED_BYTES ? distance : 0;
    }

    long waitingBytes() {
        return waiting == null ? 0 : waiting.heapBytes();
    }
}
