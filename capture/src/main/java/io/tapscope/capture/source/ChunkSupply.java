package io.tapscope.capture.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The unread chunks of one input. Any capture thread may call it. */
interface ChunkSupply extends AutoCloseable {
    long EXHAUSTED = Long.MAX_VALUE;

    /** No chunk that is yet to be taken has an earlier packet. It is 0 while unknown, and never falls. */
    long earliestUnreadNanos();

    /** Waits until the times of all chunks are known, if they can be. */
    void learnTimes();

    /** Whether another thread is reading from this input, so that {@link #take} would wait. */
    boolean isBusy();

    /** The next chunk, perhaps in the caller's buffer; null if none is left. */
    @Nullable
    Chunk take(ChunkBuffer buffer);

    /** How much of the input, as stored, has been taken. */
    long takenBytes();

    List<InputProblem> problems();

    @Override
    void close();
}
