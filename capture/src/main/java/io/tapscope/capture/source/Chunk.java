package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import java.util.function.Consumer;

/** A run of whole records that one thread reads. */
interface Chunk {
    /** Reads the records, once, and calls {@code action} with each batch of them. */
    void forEachBatch(PacketBatch batch, Consumer<PacketBatch> action);

    /** The same records, for a reading that does not use up this chunk. */
    Chunk again();

    /** The lowest timestamp, or {@link Long#MAX_VALUE} if there is no record. */
    long earliestNanos();
}
