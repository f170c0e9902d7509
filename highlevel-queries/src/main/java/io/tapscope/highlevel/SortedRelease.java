package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Emits, in order, the rows of a store whose windows have closed, and removes them from it. */
public final class SortedRelease {
    private final RowStore rows;
    private final RowSorter sorter;
    private final RowWriter output;
    private final int rowBytes;
    private final LongConsumer beforeLeaving;

    /** Each row is shown to {@code beforeLeaving} first. */
    public SortedRelease(
            RowStore rows, Schema schema, List<SortKey> keys, LongConsumer beforeLeaving, NodeContext context) {
        Layout layout = new Layout(schema);
        this.rows = rows;
        this.beforeLeaving = beforeLeaving;
        sorter = new RowSorter(rows, new RowOrder(layout, keys), rows.allocator());
        output = new RowWriter(schema, context.allocator(), context.output()::accept);
        rowBytes = layout.rowBytes();
    }

    /** The order of groups: by their windows, and then by their keys. */
    public static List<SortKey> byKeys(Schema schema, List<SortKey> windows) {
        return Stream.concat(
                        windows.stream(),
                        IntStream.range(0, schema.keyColumns()).mapToObj(column -> SortKey.natural(schema, column)))
                .distinct()
                .toList();
    }

    /** Releases what a move of the windows allows: after a step back or at the end, everything. */
    public void release(Windows.Move move, Windows windows) {
        if (move == Windows.Move.FORWARD) {
            releaseClosed(windows);
        } else if (move != Windows.Move.NONE) {
            emitAll();
            rows.truncate(0);
        }
    }

    /** Emits every row, and keeps them. */
    public void emitAll() {
        emit(sortAll().size());
    }

    public RowSorter sortAll() {
        sorter.sortAll();
        return sorter;
    }

    RowSorter sorter() {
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
        for (int i = 0; i < total; i++) {
            if (i % Batch.CAPACITY == 0) {
                sorter.touchBatchAt(i);
            }
            long row = rows.row(sorter.at(i));
            beforeLeaving.accept(row);
            Memory.copyRow(row, output.next(), rowBytes);
        }
        output.flush();
    }
}
