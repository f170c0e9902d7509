package io.tapscope.registry.cluster;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/** Reads what a {@link BlockWriter} has made. It trusts no length in it, since blocks come over a network. */
public final class BlockReader {
    private final TupleCodec codec;
    private final TupleBatch batch;
    private final StringArena scratch;

    public BlockReader(Schema schema, Allocator allocator) {
        Layout layout = new Layout(schema);
        codec = new TupleCodec(layout);
        batch = new TupleBatch(layout);
        scratch = new StringArena(allocator);
    }

    /**
     * The rows are a copy, which the action may change, and which lasts until the next call.
     *
     * @return their number
     * @throws IllegalArgumentException if the block is damaged
     */
    public int forEachBatch(byte[] block, Consumer<TupleBatch> action) {
        scratch.clear();
        int rows = 0;
        for (long at = scratch.copyOf(block), end = at + block.length; at < end; rows += batch.size()) {
            long bytes = codec.checkedBytes(at, end - at);
            action.accept(codec.decode(at, batch));
            at += bytes;
        }
        return rows;
    }

    /** Gives each row with its place in the block. */
    public void forEachRow(byte[] block, PlacedRow action) {
        int[] place = {0};
        forEachBatch(block, rows -> {
            for (int i = 0; i < rows.size(); i++) {
                action.accept(place[0]++, rows.row(i));
            }
        });
    }

    @FunctionalInterface
    public interface PlacedRow {
        void accept(int place, long row);
    }
}
