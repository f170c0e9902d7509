package io.tapscope.rts.store;

import static java.util.Objects.requireNonNull;

import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;

/** Appends to a new segment. The callers take turns. */
final class SegmentWriter implements AutoCloseable {
    /** Chronicle's own files and indexes, and what it adds to each record. */
    static final int OVERHEAD_BYTES = 32 << 10;

    private static final int RECORD_OVERHEAD_BYTES = 8;

    final Segment segment;
    final long openedMillis;
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private long bytes = OVERHEAD_BYTES;

    SegmentWriter(Segment segment, long nowMillis) {
        this.segment = segment;
        openedMillis = nowMillis;
        queue = segment.open(false);
        appender = queue.createAppender();
        appender.singleThreadedCheckDisabled(true);
    }

    static long bytesOf(StoredRows rows) {
        return RECORD_OVERHEAD_BYTES + StoredRows.HEADER_BYTES + (long) rows.tuples().length;
    }

    /**
     * On a full disk the mapped write throws an {@link InternalError}; Chronicle's plainer call would crash the JVM.
     */
    void append(StoredRows rows) {
        try (DocumentContext document = appender.writingDocument()) {
            try {
                requireNonNull(document.wire()).bytes().write(rows.encode());
            } catch (InternalError | RuntimeException failure) {
                document.rollbackIfNotComplete();
                throw failure;
            }
        }
        bytes += bytesOf(rows);
    }

    long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        queue.close();
    }
}
