package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/** Copies rows that come one by one into blocks of a bounded size, and reduces them on the way. */
public final class Gatherer {
    /** A block ends with the row that reaches this size. */
    static final int BLOCK_BYTES = 16 << 10;

    private final RowStore rows;
    private final Reducer reducer;
    private final boolean finishes;
    private final Consumer<TupleBatch> output;
    private final int mostRows;
    private long last;

    /** It {@code finishes} the rows if they leave their node. */
    public Gatherer(
            Layout layout, Reducer reducer, boolean finishes, Allocator allocator, Consumer<TupleBatch> output) {
        this.reducer = reducer;
        this.finishes = finishes;
        this.output = output;
        rows = new RowStore(layout, allocator);
        mostRows = Math.clamp(BLOCK_BYTES / layout.rowBytes(), 1, Batch.CAPACITY);
    }

    public void add(long row) {
        if (reducer.absorb(last, row, rows.strings())) {
            rows.collectStringsIfDue();
            return;
        }
        sealLast();
        if (rows.size() == mostRows || rows.strings().usedBytes() >= BLOCK_BYTES) {
            send();
        }
        rows.add(row);
        last = rows.row(rows.size() - 1);
    }

    /** Adds the rows of a store in the order that a sorter has found, and finishes. */
    void addAll(RowSorter sorted, RowStore store) {
        for (int i = 0; i < sorted.size(); i++) {
            if (i % Batch.CAPACITY == 0) {
                sorted.touchBatchAt(i);
            }
            add(store.row(sorted.at(i)));
        }
        finish();
    }

    public void finish() {
        sealLast();
        send();
        last = 0;
    }

    private void sealLast() {
        if (last != 0) {
            reducer.seal(last, rows.strings(), finishes);
        }
    }

    private void send() {
        rows.forEachBatch(output);
        rows.truncate(0);
    }
}
