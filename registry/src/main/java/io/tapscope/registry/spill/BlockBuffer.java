package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;

/** Holds one block of a {@link Tape} at a time, on its way to or from the disk. */
public final class BlockBuffer {
    final TupleCodec codec;

    private final Allocator allocator;
    private final TupleBatch batch;
    private long address;
    private long capacity;

    public BlockBuffer(Layout layout, Allocator allocator) {
        this.allocator = allocator;
        codec = new TupleCodec(layout);
        batch = new TupleBatch(layout);
        address = allocator.allocate(0);
    }

    long reserve(long bytes) {
        if (bytes > capacity) {
            address = allocator.resize(address, bytes);
            capacity = bytes;
        }
        return address;
    }

    TupleBatch decode() {
        return codec.decode(address, batch);
    }
}
