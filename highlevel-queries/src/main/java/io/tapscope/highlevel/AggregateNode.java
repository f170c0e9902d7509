package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges partial aggregates, and emits each group when its window closes. Groups leave in the order of their keys, the
 * window's first, so the output is the same however the input was divided.
 */
public final class AggregateNode implements Node<TupleBatch> {
    private final GroupTable table;
    private final Windows windows;
    private final SortedRelease release;
    private final NodeContext context;
    private final TupleBatch onTime;
    private final Consumer<TupleBatch> merge;

    /**
     * If the reader takes {@link InputOrder#ANY} order, the groups are not sorted.
     *
     * @param hasTotal whether a row of zeros is the group of all rows
     */
    public AggregateNode(
            Schema schema,
            Grouper grouper,
            WindowCode windowCode,
            InputOrder readerNeeds,
            boolean hasTotal,
            NodeContext context) {
        this.context = context;
        Layout layout = new Layout(schema);
        table = new GroupTable(layout, grouper, context.allocator());
        windows = new Windows(windowCode, schema, context);
        onTime = new TupleBatch(layout);
        merge = rows -> table.merge(rows.row(0), rows.size());
        release = new SortedRelease(
                table.groups(),
                schema,
                readerNeeds == InputOrder.TOTAL ? SortedRelease.byKeys(schema, windowCode.columns()) : List.of(),
                group -> grouper.seal(group, table.groups().strings(), true),
                context);
        if (hasTotal) {
            // As in SQL, the group of all rows exists even if there are none.
            long empty = context.allocator().allocate(layout.rowBytes());
            Memory.zero(empty, layout.rowBytes());
            table.merge(empty, 1);
        }
    }

    @Override
    public void accept(TupleBatch batch) {
        context.counters().late += windows.dropLate(batch, onTime, merge);
    }

    @Override
    public void accept(Command command) {
        int groups = table.groups().size();
        Windows.Move move = windows.follow(command);
        release.release(move, windows);
        if (move == Windows.Move.BACK) {
            context.counters().reopenings++;
        }
        if (table.groups().size() < groups && !(command instanceof Command.End)) {
            table.reindex(groups);
        }
        context.output().accept(command);
    }
}
