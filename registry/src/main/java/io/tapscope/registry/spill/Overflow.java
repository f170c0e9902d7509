package io.tapscope.registry.spill;

import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.RowOrder;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;

/** Moves the rows of a store to sorted runs when the budget has no room for them. */
public final class Overflow {
    /** In a table, rows take more room than on disk, and there must be some left for those that follow. */
    private static final int MEMORY_PER_DISK_BYTE = 6;

    private final RowStore rows;
    private final RowSorter sorter;
    private final SortedRuns runs;
    private final Allowance allowance;

    /** The store's allocator is {@link Allocator#elastic elastic}, and its holder is still empty. */
    public Overflow(RowStore rows, SortedRuns runs) {
        this(rows, new RowSorter(rows, new RowOrder(rows.layout(), List.of()), rows.allocator()), runs);
    }

    /** For a store that has a sorter already. */
    public Overflow(RowStore rows, RowSorter sorter, SortedRuns runs) {
        this.rows = rows;
        this.sorter = sorter;
        this.runs = runs;
        sorter.reserveForBatch();
        allowance = new Allowance(rows.layout(), rows.allocator());
    }

    /**
     * Whether the holder must {@link #spill}, and not grow by so much. If not, the room for sorting one more batch is
     * set aside, so that it is there when it is needed.
     */
    public boolean isCramped(long growthBytes) {
        if (allowance.isExceededBy(growthBytes + sorter.growthBytes())) {
            return true;
        }
        sorter.reserveForBatch();
        return false;
    }

    /** Writes the rows from this one on, empties the store, and gives its memory back. */
    public void spill(int first) {
        write(number -> number >= first);
        rows.clear();
        sorter.free();
        runs.compact();
    }

    /** Writes the rows that pass a test, and removes them from the store. */
    public void spillIf(LongPredicate test) {
        write(number -> test.test(rows.row(number)));
        rows.retain(number -> !test.test(rows.row(number)));
    }

    /** Whether rows are being kept unreduced for the sake of so few on disk that those had better come back. */
    public boolean shouldReload() {
        return runs.defersReducing() && !allowance.isExceededBy(MEMORY_PER_DISK_BYTE * runs.bytes());
    }

    private void write(IntPredicate chosen) {
        sorter.clear();
        for (int number = 0; number < rows.size(); number++) {
            if (chosen.test(number)) {
                sorter.add(number);
            }
        }
        runs.add(sorter, rows);
    }
}
