package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.node.Receiver;

/** One capture thread's side of a {@link PacketSource}. */
public interface PacketReceiver extends Receiver<PacketBatch> {
    boolean wantsMore();

    /** Whether so much state is waiting for its windows to close that a pass to learn the times is worth its cost. */
    boolean needsHeartbeats();
}
