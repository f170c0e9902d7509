package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.Overflow;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * The rows that a node holds until their windows close: in a store and, beyond the budget, in sorted runs on disk. They
 * leave in the same order from either.
 */
public final class PendingRows {
    private final RowStore rows;
    private final SortedRelease inMemory;
    private final SortedRuns runs;
    private final Overflow overflow;
    private final Windows windows;
    private final LongPredicate isClosed;
    private final Consumer<TupleBatch> output;

    /**
     * The store is empty, and its allocator {@link Allocator#elastic elastic}.
     *
     * @param readerNeeds with {@link InputOrder#ANY}, rows are sorted only to spill them
     */
    public PendingRows(
            RowStore rows, SortedRuns.Shape shape, InputOrder readerNeeds, Windows windows, NodeContext context) {
        Reducer reducer = shape.reducer();
        this.rows = rows;
        this.windows = windows;
        isClosed = windows::isClosed;
        output = context.output()::accept;
        inMemory = new SortedRelease(
                rows,
                shape.schema(),
                readerNeeds == InputOrder.TOTAL ? shape.order() : List.of(),
                row -> reducer.seal(row, rows.strings(), true),
                context);
        runs = new SortedRuns(shape, new SpillFile(context), rows.allocator());
        overflow = new Overflow(rows, inMemory.sorter(), runs);
    }

    /** Spills and empties the store if the budget cannot spare so much more, and says whether it did. */
    public boolean spillIfCramped(long growthBytes) {
        boolean cramped = overflow.isCramped(growthBytes);
        if (cramped) {
            overflow.spill(0);
        }
        return cramped;
    }

    /** Whether rows must go into the store as they come, and not be merged there. */
    public boolean defersReducing() {
        return runs.defersReducing();
    }

    /** Whether rows on disk may have closed, so that those in the store cannot leave on their own. */
    public boolean isDueOnDisk() {
        return runs.isDue(isClosed);
    }

    /** Releases what a move of the windows allows: after a step back or at the end, everything. */
    public void release(Windows.Move move) {
        if (move == Windows.Move.NONE || runs.isEmpty()) {
            inMemory.release(move, windows);
        } else if (move != Windows.Move.FORWARD) {
            overflow.spill(0);
            runs.drain(output);
        } else if (runs.defersReducing()) {
            overflow.spill(0);
            runs.release(isClosed, output);
        } else if (isDueOnDisk()) {
            overflow.spillIf(isClosed);
            runs.release(isClosed, output);
        } else {
            inMemory.release(move, windows);
        }
    }

    /** Takes the rows off the disk if that ends {@link #defersReducing} cheaply. The store must be empty. */
    public void reload(Consumer<TupleBatch> taker) {
        if (overflow.shouldReload()) {
            runs.drain(taker);
        }
    }

    /** Shows all rows, of each key the oldest first, and keeps them. Those in the store must be sealed. */
    public void forEachBatch(Consumer<TupleBatch> action) {
        runs.forEachBatch(action);
        rows.forEachBatch(action);
    }

    /** Sorts those in the store. */
    public RowSorter sortAll() {
        return inMemory.sortAll();
    }
}
