package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.registry.node.Receiver;

/** One capture thread's side of a {@link PacketSource}. */
public interface PacketReceiver extends Receiver<PacketBatch> {
    long NO_EDIT = Long.MAX_VALUE;

    boolean wantsMore();

    /** Whether so much state is waiting for its windows to close that a pass to learn the times is worth its cost. */
    boolean needsHeartbeats();

    /**
     * The time in the stream at which the running queries next change, or {@link #NO_EDIT}. An edit that this does not
     * show yet will have a time after this call.
     */
    long nextEditNanos();

    /** Carries out the next edit, between the packets that came before this time and the others. */
    void applyEdit(long atNanos);

    /** For a source with no clock of its own, where an edit falls wherever the stream stands. */
    default void applyEdits(long atNanos) {
        while (nextEditNanos() != NO_EDIT) {
            applyEdit(atNanos);
        }
    }

    /** Reports something that happened on an interface at unknown moments between two times. */
    void note(Tally what, String iface, long fromNanos, long toNanos, long amount);

    /** For live capture, which never waits: passes on rows that found no room before, and says if any are left. */
    boolean sendBacklog();
}
