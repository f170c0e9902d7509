package io.tapscope.protocols.tcp;

import static java.util.Objects.requireNonNull;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Pieces;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Puts the segments of a TCP connection in order for its {@link Session}. Of two copies of a byte, the first holds. A
 * segment comes after the bytes that it acknowledges, so an answer follows its question however they were captured.
 */
public final class Connection {
    /** Beyond this, a hole is taken for a gap at once. */
    private static final int MOST_WAITING_BYTES = 4 << 20;

    private static final int MOST_UNSETTLED_BYTES = 64 << 10;
    private static final int OWN_BYTES = 176;

    final long record;
    long heldSecond = Holds.NONE;
    long lastSecond;
    int chargedBytes;
    private final TcpDecoder decoder;
    private final Side first = new Side();
    private final Side second = new Side();
    private @Nullable Session session;
    private long waitingSinceNanos = Holds.NONE;
    private byte client = -1;
    private boolean isIgnored;
    private boolean wasReset;
    private boolean mayBeOutOfTurn;

    Connection(TcpDecoder decoder, long record) {
        this.decoder = decoder;
        this.record = record;
    }

    public Rows rows() {
        return decoder.rows;
    }

    /** The first one that was seen, of side 0. */
    public Packet packet() {
        return decoder.table.first(record);
    }

    /** Begins a row whose source is this side. */
    public Rows begin(int side, long nanos) {
        return decoder.rows.begin(packet(), side == 1, nanos);
    }

    /** The side that sent the SYN, or -1. */
    public int client() {
        return client;
    }

    /** Whether its SYN was seen, and no byte since is missing. */
    public boolean isWhole(int side) {
        return side(side).isWhole;
    }

    /** Whether a segment may have been delivered without the bytes that the other side had sent before it. */
    public boolean mayBeOutOfTurn() {
        return mayBeOutOfTurn;
    }

    /** The session wants no more. */
    public void ignore() {
        isIgnored = true;
    }

    /** Whether a SYN starts another connection between the same ports. */
    boolean isSupersededBy(int number, Packet syn) {
        return side(number).next != Side.UNKNOWN && side(number).start != syn.sequence() + 1;
    }

    void accept(int number, Packet packet) {
        Side side = side(number);
        int flags = packet.flags();
        long offset = side.offsetOf(packet.sequence() + (flags >> 1 & 1));
        if ((flags & Packet.SYN) != 0 && side.next == Side.UNKNOWN) {
            side.startAt(offset);
            side.isWhole = true;
            client = (byte) ((flags & Packet.ACK) == 0 ? number : 1 - number);
            if (side.waiting != null && side.waiting.first().offset() < offset) {
                side.waiting = null;
            }
        }
        // A SYN that was refused may be sent again and accepted.
        wasReset = (flags & Packet.RST) != 0 || (wasReset && (flags & Packet.SYN) == 0);
        Side other = side(1 - number);
        int acknowledgment = packet.acknowledgment();
        other.acknowledge(acknowledgment);
        int length = (flags & Packet.RST) != 0 ? 0 : packet.dataLength();
        // An acknowledgment of 0 is taken for none.
        mayBeOutOfTurn |= length > 0 && acknowledgment == 0;
        side.finAt = (flags & Packet.FIN) != 0 && side.finAt == Long.MAX_VALUE ? offset + length : side.finAt;
        if (length > 0 && !isIgnored && !side.hasEnded && offset + length > side.next) {
            if (offset == side.next && side.waiting == null && !other.isBehind(acknowledgment)) {
                deliver(number, packet.payload(), length, packet.nanos());
            } else {
                queue(side, offset, packet);
            }
        }
        release(packet.nanos());
        while (side.waitingBytes() > MOST_WAITING_BYTES
                || (side.next == Side.UNKNOWN
                        && side.waiting != null
                        && side.waiting.length() > MOST_UNSETTLED_BYTES)) {
            stopWaiting(Holds.NONE);
        }
    }

    /** Goes on without the bytes that pieces have waited for since before this time. */
    void stopWaiting(long beforeNanos) {
        first.settle();
        second.settle();
        release(0);
        for (int number = 0; number < 2; number++) {
            long reach = side(number).reachBefore(beforeNanos);
            while (side(number).next < reach) {
                force(number);
                release(0);
            }
        }
        waitingSinceNanos = Math.min(first.earliestNanos(), second.earliestNanos());
    }

    void giveUp(long beforeNanos) {
        if (session != null) {
            session.giveUp(beforeNanos);
        }
    }

    void settle(long beforeNanos) {
        if (session != null && session.doubtNanos() < beforeNanos) {
            session.settle();
        }
    }

    long doubtNanos() {
        return session == null ? Holds.NONE : session.doubtNanos();
    }

    void close() {
        stopWaiting(Holds.NONE);
        if (session != null) {
            session.close();
        }
        session = null;
        isIgnored = true;
    }

    /** Reads each of its objects, to bring them into the cache. */
    long touch() {
        return lastSecond + first.next + second.next + second.base;
    }

    boolean isUnsettled() {
        return (first.next == Side.UNKNOWN && first.waiting != null)
                || (second.next == Side.UNKNOWN && second.waiting != null);
    }

    boolean isClosing() {
        return wasReset || (first.finAt != Long.MAX_VALUE && second.finAt != Long.MAX_VALUE);
    }

    /** Whether only one side has sent anything, and no data. */
    boolean isHalfOpen() {
        return !second.hasBase && first.lastNanos == 0;
    }

    long waitingSinceNanos() {
        return waitingSinceNanos;
    }

    long owedNanos() {
        return session == null ? Holds.NONE : session.owedNanos();
    }

    /** Lets go of what it no longer needs, and returns the size of the rest. */
    int tidy() {
        if ((isIgnored || (first.hasEnded && second.hasEnded)) && session != null) {
            close();
        }
        session = session == null || session.isIdle() ? null : session;
        return OWN_BYTES
                + (int) (first.waitingBytes() + second.waitingBytes())
                + (session == null ? 0 : session.heapBytes());
    }

    private void queue(Side side, long offset, Packet packet) {
        Pieces waiting = side.waiting == null ? new Pieces() : side.waiting;
        waiting.add(offset, packet.payload(), packet.dataLength(), packet.nanos(), side.next, packet.acknowledgment());
        side.waiting = waiting;
        waitingSinceNanos = Math.min(waitingSinceNanos, packet.nanos());
    }

    /**
     * Takes one step towards the first waiting piece of a side, which is not ready. A hole is skipped in parts, with
     * what the other side sent meanwhile between them.
     */
    private void force(int number) {
        Side side = side(number);
        Side other = side(1 - number);
        long nanos = requireNonNull(side.waiting).first().nanos();
        long otherHole = other.holeKnownTo(side);
        if (otherHole > 0) {
            skip(1 - number, otherHole, nanos);
        } else if (side.hole() > 0) {
            long known = side.holeKnownTo(other);
            skip(number, known > 0 ? known : side.hole(), nanos);
        } else {
            // An acknowledgment alone skips no bytes: a forged one would hide them.
            mayBeOutOfTurn = true;
            deliverFirst(number);
        }
    }

    /** Delivers what is ready, in the order of its arrival between the sides. */
    private void release(long nanos) {
        while (waitingSinceNanos != Holds.NONE) {
            Pieces.Piece a = first.ready(second);
            Pieces.Piece b = second.ready(first);
            if (a == null && b == null) {
                waitingSinceNanos = first.waiting == null && second.waiting == null ? Holds.NONE : waitingSinceNanos;
                break;
            }
            deliverFirst(b == null || (a != null && a.nanos() <= b.nanos()) ? 0 : 1);
        }
        for (int number = 0; number < 2; number++) {
            Side side = side(number);
            if (side.next >= side.finAt && !side.hasEnded) {
                side.hasEnded = true;
                if (session != null && !isIgnored) {
                    session.end(number, Math.max(nanos, side.lastNanos));
                }
            }
        }
    }

    private void deliverFirst(int number) {
        Pieces waiting = requireNonNull(side(number).waiting);
        Pieces.Piece piece = waiting.removeFirst();
        side(number).waiting = waiting.isEmpty() ? null : waiting;
        deliver(number, Cursor.of(piece.bytes()), piece.length(), piece.nanos());
    }

    private void skip(int number, long length, long nanos) {
        deliver(number, Cursor.of(new byte[0]), length, nanos);
    }

    /** A byte counts as having come when all before it have. */
    private void deliver(int number, Cursor captured, long length, long nanos) {
        Side side = side(number);
        long missing = length - captured.length();
        long end = side.next + length;
        side.lastNanos = Math.max(side.lastNanos, nanos);
        try {
            if (!isIgnored && !captured.isEmpty()) {
                session().data(number, captured, side.lastNanos);
            }
            if (!isIgnored && missing > 0) {
                side.isWhole = false;
                session().gap(number, missing, side.lastNanos);
            }
        } catch (MalformedException malformed) {
            decoder.rows.countMalformed(malformed.reason());
            isIgnored = true;
        }
        side.next = end;
    }

    private Session session() {
        if (session == null) {
            session = decoder.sessions.apply(this);
        }
        return session;
    }

    private Side side(int number) {
        return number == 0 ? first : second;
    }
}
