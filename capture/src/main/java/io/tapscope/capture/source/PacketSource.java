package io.tapscope.capture.source;

import java.io.IOException;
import java.util.List;

/** Packets for one run, delivered to one or more capture threads. */
public interface PacketSource extends AutoCloseable {
    /** The most capture threads that this source can keep busy. */
    int usefulThreads();

    /** Gives the calling thread its share of the packets, with heartbeats, until they end or it wants no more. */
    void deliverTo(PacketReceiver receiver);

    /** The share of the input that has been delivered, or NaN if its size is unknown. */
    default double progress() {
        return Double.NaN;
    }

    /** Whether packets are lost if they are not taken in time. */
    default boolean isLive() {
        return false;
    }

    /** The time in the stream that no packet has reached yet; 0 if the source has no clock of its own. */
    default long nowNanos() {
        return 0;
    }

    /** Says how much of each frame the queries need. The first call starts a live capture. */
    default void require(boolean wholeFrames) throws IOException {}

    /** Makes an input that arrives over time end about here. Any thread may call it. */
    default void finish() {}

    /** What went wrong so far, in order of input. */
    List<InputProblem> problems();

    /** Releases the input. No thread may still be delivering. */
    @Override
    void close();
}
