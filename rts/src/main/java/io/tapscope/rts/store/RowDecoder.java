package io.tapscope.rts.store;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;

/** Turns stored records back into batches. A batch is valid until the next call. */
public final class RowDecoder implements AutoCloseable {
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final StringArena scratch = new StringArena(memory);
    private final TupleCodec codec;
    private final TupleBatch batch;

    public RowDecoder(Schema stored) {
        Layout layout = new Layout(stored);
        codec = new TupleCodec(layout);
        batch = new TupleBatch(layout);
    }

    /** The rows of a record from this position on. */
    public TupleBatch decode(StoredRows rows, long position) {
        scratch.clear();
        long encoded = scratch.reserve(rows.tuples().length);
        Memory.write(rows.tuples(), rows.tuples().length, encoded);
        int skipped = (int) (position - rows.first());
        return batch.wrap(codec.decode(encoded, batch).row(skipped), rows.count() - skipped);
    }

    @Override
    public void close() {
        memory.close();
    }
}
