package io.tapscope.capture.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts an input that can only be read forwards into chunks. The same bytes always give the same chunks. */
interface Chunker extends AutoCloseable {
    /**
     * Reads until it has {@code wantedBytes} and a whole record.
     *
     * @return null at the end, or if the stream gave 0 bytes to say that it is idle
     */
    @Nullable
    Chunk next(ChunkBuffer buffer, int wantedBytes);

    /** What was lost before it could be read, since the last call. */
    default long takeDrops() {
        return 0;
    }

    boolean hasEnded();

    boolean isWithinRecord();

    List<InputProblem> problems();

    @Override
    void close();
}
