package io.tapscope.protocols.tcp;

import io.tapscope.protocols.state.Holds;
import io.tapscope.registry.protocol.Cursor;

/** Reads the two sides of a {@link Connection}, each in order. Side 0 sent the first packet that was seen. */
public interface Session {
    /** The cursor is valid during the call. A {@link MalformedException} ends the reading of the connection. */
    void data(int side, Cursor bytes, long nanos);

    /** So many bytes were not captured. */
    void gap(int side, long length, long nanos);

    /** The side has sent all. */
    default void end(int side, long nanos) {}

    /** Nothing follows on either side. */
    default void close() {
        giveUp(Holds.NONE);
    }

    /** The earliest timestamp of the rows that it has yet to give. */
    default long owedNanos() {
        return Holds.NONE;
    }

    /** Gives the rows that it has owed since before this time, as they are. */
    default void giveUp(long beforeNanos) {}

    /** Since when it has held rows back to see what follows them. It is then due to {@link #settle} soon. */
    default long doubtNanos() {
        return Holds.NONE;
    }

    /** Gives the rows that it has held back. */
    default void settle() {}

    /** Whether a new session would do as well. Most connections are idle most of the time, and then need none. */
    boolean isIdle();

    /** Roughly, with the object itself. */
    int heapBytes();
}
