package io.tapscope.rts.store;

import static java.util.Objects.requireNonNull;

import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/** Reads a segment from its start, also while this or another process writes it. The callers take turns. */
final class SegmentReader implements AutoCloseable {
    final Segment segment;
    private final SingleChronicleQueue queue;
    private final ExcerptTailer tailer;

    SegmentReader(Segment segment) {
        this.segment = segment;
        queue = segment.open(true);
        tailer = queue.createTailer();
        tailer.singleThreadedCheckDisabled(true);
    }

    /** The next record that is not damaged; null if there is none yet. */
    @Nullable
    StoredRows next() {
        while (true) {
            try (DocumentContext document = tailer.readingDocument()) {
                if (!document.isPresent()) {
                    return null;
                }
                StoredRows rows = StoredRows.decode(
                        requireNonNull(document.wire()).bytes().toByteArray());
                if (rows != null) {
                    return rows;
                }
            }
        }
    }

    @Override
    public void close() {
        queue.close();
    }
}
