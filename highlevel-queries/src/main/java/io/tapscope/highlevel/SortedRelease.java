package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.TupleBatch;

/** Emits, in order, the rows of a store whose windows have closed, and removes them from it. */
final class SortedRelease {
    private final RowStore rows;
    private final RowSorter sorter;
    private final Receiver<TupleBatch> output;
    private final TupleBatch batch;
    private final long gathered;
    private final int rowBytes;

    SortedRelease(RowStore rows, Layout layout, RowOrder order, NodeContext context) {
        this.rows = rows;
        sorter = new RowSorter(rows, order, context.allocator());
        output = context.output();
        batch = new TupleBatch(layout);
        rowBytes = layout.rowBytes();
        gathered = context.allocator().allocate((long) Batch.CAPACITY * rowBytes);
    }

    /** Releases what a command allows: after a step back or at the end, everything. */
    Windows.Move follow(Command command, Windows windows) {
        Windows.Move move = windows.follow(command);
        if (move == Windows.Move.FORWARD) {
            releaseClosed(windows);
        } else if (move != Windows.Move.NONE) {
            emit(sortAll().size());
            rows.truncate(0);
        }
        return move;
    }

    RowSorter sortAll() {
        sorter.clear();
        for (int i = 0; i < rows.size(); i++) {
            sorter.add(i);
        }
        sorter.sort();
        return sorter;
    }

    private void releaseClosed(Windows windows) {
        sorter.clear();
        for (int i = 0; i < rows.size(); i++) {
            if (windows.isClosed(rows.row(i))) {
                sorter.add(i);
            }
        }
        if (sorter.size() == 0) {
            return;
        }
        int kept = sorter.at(0);
        sorter.sort();
        emit(sorter.size());
        int open = rows.size() - sorter.size();
        for (int i = kept; kept < open; i++) {
            if (!windows.isClosed(rows.row(i))) {
                rows.move(i, kept++);
            }
        }
        rows.truncate(open);
    }

    private void emit(int total) {
        for (int first = 0; first < total; first += Batch.CAPACITY) {
            output.accept(gather(first, Math.min(Batch.CAPACITY, total - first)));
        }
    }

    private TupleBatch gather(int first, int count) {
        batch.wrap(gathered, count);
        for (int i = 0; i < count; i++) {
            Memory.copyRow(rows.row(sorter.at(first + i)), batch.row(i), rowBytes);
        }
        return batch;
    }
}
