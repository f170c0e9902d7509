package io.tapscope.capture.decode;

import io.tapscope.registry.tuple.Batch;

/**
 * Up to a batch of frames where they arrived, as columns. The {@link #HEADROOM} bytes before a frame must be readable,
 * so that a field can be loaded as the word that ends where it does, and no load ever passes the captured bytes.
 */
public final class Frames {
    public static final int HEADROOM = 16;

    public final long[] address = new long[Batch.CAPACITY];
    public final int[] capturedLength = new int[Batch.CAPACITY];

    /** Unsigned. */
    public final int[] wireLength = new int[Batch.CAPACITY];

    /** The {@link LinkType#code}. */
    public final int[] linkType = new int[Batch.CAPACITY];

    public int count;
}
