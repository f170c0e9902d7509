package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.DamageException;
import io.tapscope.capture.format.RecordReader;
import java.util.function.Consumer;

/**
 * Records of a capture.
 *
 * @param reader knows the headers before {@code from}, and is used up by reading
 * @param position that of the byte at {@code from}
 */
record PacketChunk(long from, long to, RecordReader reader, long position, long earliestNanos) implements Chunk {
    @Override
    public void forEachBatch(PacketBatch batch, Consumer<PacketBatch> action) {
        batch.positionBias = position - from;
        for (long record = from; record < to; ) {
            long next = reader.read(record, to, batch);
            if (next == record) {
                throw new DamageException("a record has changed since it was framed");
            }
            record = next;
            if (batch.size() > 0) {
                action.accept(batch);
            }
        }
    }

    @Override
    public Chunk again() {
        return new PacketChunk(from, to, reader.copy(), position, earliestNanos);
    }
}
