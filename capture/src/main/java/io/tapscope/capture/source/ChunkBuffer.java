package io.tapscope.capture.source;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.RecordReader;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;

/** One thread's room for a chunk that cannot be read in place. Only the pages that it uses become resident. */
final class ChunkBuffer implements AutoCloseable {
    private static final int TRANSFER_BYTES = 1 << 16;

    final PacketBatch batch = new PacketBatch();
    final byte[] transfer = new byte[TRANSFER_BYTES];
    private final Allocator allocator = new Allocator(Budget.unlimited());
    private final int chunkBytes;
    private long start;

    ChunkBuffer(int chunkBytes) {
        this.chunkBytes = chunkBytes;
    }

    long start() {
        if (start == 0) {
            long room = (long) chunkBytes + RecordReader.MAX_RECORD_BYTES + TRANSFER_BYTES;
            start = allocator.allocate(Frames.HEADROOM + room) + Frames.HEADROOM;
        }
        return start;
    }

    @Override
    public void close() {
        allocator.close();
    }
}
