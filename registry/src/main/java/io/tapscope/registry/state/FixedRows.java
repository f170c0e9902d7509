package io.tapscope.registry.state;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.function.Consumer;

/** Rows that never change, with their strings. Any thread may read them, and they last as long as this is reachable. */
public final class FixedRows {
    private final Layout layout;
    private final MemorySegment memory;
    private final int size;

    /** Makes a copy. */
    public FixedRows(Layout layout, RowStore rows) {
        this.layout = layout;
        size = rows.size();
        long rowsBytes = (long) size * layout.rowBytes();
        memory = Arena.ofAuto().allocate(rowsBytes + rows.strings().usedBytes(), Long.BYTES);
        Memory.copy(rows.row(0), row(0), rowsBytes);
        long strings = row(size);
        for (int i = 0; layout.hasStrings() && i < size; i++) {
            strings = layout.moveStrings(row(i), strings, 0);
        }
    }

    public int size() {
        return size;
    }

    public long row(int index) {
        return memory.address() + (long) index * layout.rowBytes();
    }

    public void forEachBatch(Consumer<TupleBatch> action) {
        TupleBatch batch = new TupleBatch(layout);
        try {
            for (int first = 0; first < size; first += Batch.CAPACITY) {
                action.accept(batch.wrap(row(first), Math.min(Batch.CAPACITY, size - first)));
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
