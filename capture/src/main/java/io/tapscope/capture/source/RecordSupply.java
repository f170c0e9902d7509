package io.tapscope.capture.source;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A feed that comes as records from a partitioned log, such as a broker's topic. One thread at a time reads it. */
public interface RecordSupply extends AutoCloseable {
    /** One line of the feed, and where it is in the log. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Entry(int partition, long offset, byte[] text) {}

    /** Opens one when its source is opened. */
    @FunctionalInterface
    interface Opener {
        /** For a server it is {@code standing}, and then has no end. */
        RecordSupply open(boolean standing) throws IOException;
    }

    /** The log's name, which may be that of its feed. */
    String name();

    /**
     * Waits a moment for more records. If it has no end, all that were taken have reached the queries by now.
     *
     * @param losses takes a line about records that can no longer be read
     * @throws IOException if nothing more can be read
     */
    void await(Consumer<String> losses) throws IOException;

    /** The next record, or null if it must be awaited. */
    @Nullable
    Entry peek();

    /** Moves past the record that {@link #peek} gave. */
    void take();

    boolean hasEnded();

    /** What is wrong for now, and may pass. Any thread may ask. */
    @Nullable
    String trouble();

    @Override
    void close();
}
