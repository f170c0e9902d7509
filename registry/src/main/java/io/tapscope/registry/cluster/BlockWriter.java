package io.tapscope.registry.cluster;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/** Gathers rows into a block: batches as the {@link TupleCodec} writes them, one behind the other. */
public final class BlockWriter {
    /** Small beside a record of the journal. */
    private static final int FULL_BYTES = 48 << 10;

    private final Layout layout;
    private final TupleCodec codec;
    private final RowStore rows;
    private final StringArena scratch;
    private long bytes;

    public BlockWriter(Schema schema, Allocator allocator) {
        layout = new Layout(schema);
        codec = new TupleCodec(layout);
        rows = new RowStore(layout, allocator);
        scratch = new StringArena(allocator);
    }

    public void add(long row) {
        if (rows.size() % Batch.CAPACITY == 0) {
            rows.makeRoom();
            bytes += TupleCodec.HEADER_BYTES;
        }
        rows.add(row);
        bytes += layout.rowBytes() + layout.stringBytes(row);
    }

    /** Adds a batch, and hands over each block that it fills. */
    public void addAll(TupleBatch batch, Consumer<byte[]> full) {
        for (int i = 0; i < batch.size(); i++) {
            add(batch.row(i));
            if (isFull()) {
                full.accept(take());
            }
        }
    }

    public int size() {
        return rows.size();
    }

    public boolean isFull() {
        return bytes >= FULL_BYTES;
    }

    /** Hands over what it has, if anything. */
    public void flush(Consumer<byte[]> rest) {
        if (size() > 0) {
            rest.accept(take());
        }
    }

    /** The block so far. The next one starts empty. */
    public byte[] take() {
        scratch.clear();
        long start = scratch.reserve(bytes);
        long[] next = {start};
        rows.forEachBatch(batch -> {
            codec.encode(batch, 0, batch.size(), next[0]);
            next[0] += TupleCodec.HEADER_BYTES + codec.encodedBytes(batch, 0, batch.size());
        });
        rows.truncate(0);
        bytes = 0;
        return Memory.read(start, (int) (next[0] - start));
    }
}
