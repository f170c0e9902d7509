package io.tapscope.capture.source;

import java.util.List;

/** Packets for one run, delivered to one or more capture threads. */
public interface PacketSource extends AutoCloseable {
    /** The most capture threads that this source can keep busy. */
    int usefulThreads();

    /** Gives the calling thread its share of the packets, with heartbeats, until they end or it wants no more. */
    void deliverTo(PacketReceiver receiver);

    /** The share of the input that has been delivered, or NaN if its size is unknown. */
    double progress();

    /** What went wrong so far, in order of input. */
    List<InputProblem> problems();

    /** Releases the input. No thread may still be delivering. */
    @Override
    void close();
}
