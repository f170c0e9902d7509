package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Consumer;

/** Sorts any number of rows once, through the disk if they outgrow the budget. Rows that tie keep their order. */
public final class ExternalSort implements AutoCloseable {
    private final Allocator allocator;
    private final RowStore rows;
    private final RowSorter sorter;
    private final SortedRuns runs;
    private final Overflow overflow;

    public ExternalSort(Schema schema, List<SortKey> order, SpillFile file, Allocator parent) {
        Layout layout = new Layout(schema);
        allocator = parent.elastic();
        rows = new RowStore(layout, allocator);
        sorter = new RowSorter(rows, new RowOrder(layout, order), allocator);
        runs = new SortedRuns(new SortedRuns.Shape(schema, order, List.of(), Reducer.NONE), file, allocator);
        overflow = new Overflow(rows, sorter, runs);
    }

    public void add(long row) {
        if (rows.size() % Batch.CAPACITY == 0 || rows.layout().hasStrings()) {
            if (overflow.isCramped(rows.growthBytes())) {
                overflow.spill(0);
            }
            rows.makeRoom();
        }
        rows.add(row);
    }

    /** Gives all rows, and its memory back. */
    public void drain(Consumer<TupleBatch> output) {
        if (runs.isEmpty()) {
            sorter.sortAll();
            new Gatherer(rows.layout(), Reducer.NONE, true, allocator, output).addAll(sorter, rows);
        } else {
            overflow.spill(0);
            runs.drain(output);
        }
        close();
    }

    @Override
    public void close() {
        allocator.close();
    }
}
