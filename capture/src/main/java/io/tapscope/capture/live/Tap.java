package io.tapscope.capture.live;

import io.tapscope.capture.field.PacketBatch;

/** One capture thread's share of the packets of one {@link Link}. */
interface Tap {
    /** Fills a batch with the next packets, perhaps with none. The frames of the last batch are then given back. */
    void read(PacketBatch batch);

    /**
     * After a read that gave nothing: the time before which all packets have been read, or 0 if some are captured but
     * not yet readable. The caller took {@code nowNanos} before that read.
     */
    long caughtUpTo(long nowNanos);

    /** The packets that found the buffer full since the last call. */
    long takeDrops();
}
