package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.RecordReader;
import java.util.function.Consumer;

/**
 * A run of whole records that one thread reads.
 *
 * @param reader knows the headers before {@code from}, and is used up by reading
 * @param position that of the byte at {@code from}
 * @param earliestNanos the lowest timestamp, or {@link Long#MAX_VALUE} if there is no packet
 */
record Chunk(long from, long to, RecordReader reader, long position, long earliestNanos) {
    /** Reads the packets, and calls {@code action} with each batch of them. */
    void forEachBatch(PacketBatch batch, Consumer<PacketBatch> action) {
        batch.positionBias = position - from;
        for (long record = from; record < to; ) {
            long next = reader.read(record, to, batch);
            if (next == record) {
                throw new IllegalStateException("a capture file changed while it was read");
            }
            record = next;
            if (batch.size() > 0) {
                action.accept(batch);
            }
        }
    }

    /** The same records, for a reading that does not use up this chunk. */
    Chunk again() {
        return new Chunk(from, to, reader.copy(), position, earliestNanos);
    }
}
