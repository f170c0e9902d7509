package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.stream.IntStream;

/** Sums the changes of one step for each different row, and gives the rows that are gained or lost, in order. */
final class Report implements Changes {
    private static final int FIRST_SUMMING_ROWS = 1024;

    private final Layout layout;
    private final RowStore rows;
    private final Words copies;
    private final RowOrder order;
    private final RowSorter sorter;
    private final StringArena outputStrings;
    private final RowWriter output;
    private long sumAtRows = FIRST_SUMMING_ROWS;

    Report(Schema schema, NodeContext context) {
        layout = new Layout(schema);
        rows = new RowStore(layout, context.allocator());
        copies = new Words(1, context.allocator());
        order = orderOf(schema, 0);
        sorter = new RowSorter(rows, order, context.allocator());
        outputStrings = new StringArena(context.allocator());
        output = new RowWriter(schema.followedBy(UpdateNode.SECOND), context.allocator(), batch -> {
            context.output().accept(batch);
            outputStrings.clear();
        });
    }

    /** By all columns from one on. */
    static RowOrder orderOf(Schema schema, int firstColumn) {
        return new RowOrder(
                new Layout(schema),
                IntStream.range(firstColumn, schema.size())
                        .mapToObj(column -> new SortKey(column, false, false))
                        .toList());
    }

    @Override
    public boolean accept(long row, long times) {
        if (rows.size() >= sumAtRows) {
            sum();
            rows.retain(number -> copies.get(number, 0) != 0);
            copies.rows().retain(number -> copies.get(number, 0) != 0);
            sumAtRows = Math.max(FIRST_SUMMING_ROWS, 2L * rows.size());
        }
        rows.makeRoom();
        rows.add(row);
        copies.add();
        copies.set(rows.size() - 1, 0, times);
        return true;
    }

    /** Gives the rows whose sums have this sign, each with the second behind it, and starts anew. */
    void emit(int sign, long second) {
        sum();
        for (int i = 0; i < sorter.size(); i++) {
            for (long left = sign * copies.get(sorter.at(i), 0); left > 0; left--) {
                long row = output.next();
                Memory.copyRow(rows.row(sorter.at(i)), row, layout.rowBytes());
                Memory.putWord(row + layout.rowBytes(), second);
                layout.moveStrings(row, outputStrings.reserve(layout.stringBytes(row)), 0);
            }
        }
        rows.truncate(0);
        copies.rows().truncate(0);
        sumAtRows = FIRST_SUMMING_ROWS;
    }

    void flush() {
        output.flush();
    }

    /** Sorts the rows, and leaves the sum of equal ones with the last of them. */
    private void sum() {
        sorter.clear();
        for (int i = 0; i < rows.size(); i++) {
            sorter.add(i);
        }
        sorter.sort();
        for (int i = 1; i < sorter.size(); i++) {
            int before = sorter.at(i - 1);
            if (order.compare(rows.row(before), rows.row(sorter.at(i))) == 0) {
                copies.increase(sorter.at(i), 0, copies.get(before, 0));
                copies.set(before, 0, 0);
            }
        }
    }
}
