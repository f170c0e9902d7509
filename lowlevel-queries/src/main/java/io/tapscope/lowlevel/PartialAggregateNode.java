package io.tapscope.lowlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/**
 * Filters packets and merges them into a table of bounded size. When the table is full or a window closes, all of its
 * groups go up as partial aggregates. Its size therefore changes the speed and never the result.
 */
public final class PartialAggregateNode implements Node<Batch> {
    private final Selection selection;
    private final int projections;
    private final GroupTable table;
    private final Windows windows;
    private final NodeContext context;
    private final TupleBatch onTime;
    private final TupleBatch flushed;
    private final Consumer<TupleBatch> merge = this::merge;
    private final int maxGroups;
    private final long maxStringBytes;
    private long heldPackets;

    /** A packet gives a row for each projection, and is counted by its first. */
    private boolean rowsArePackets;

    /** The table stays within {@code maxBytes}, apart from one batch, and holds at most {@code maxSlots} groups. */
    public PartialAggregateNode(
            SelectorCode code,
            Grouper grouper,
            WindowCode windowCode,
            int maxSlots,
            long maxBytes,
            NodeContext context) {
        Layout layout = new Layout(code.output());
        this.context = context;
        selection = new Selection(code, context);
        projections = code.projections();
        table = new GroupTable(layout, grouper, context.allocator());
        windows = new Windows(windowCode, code.output(), context);
        onTime = new TupleBatch(layout);
        flushed = new TupleBatch(layout);
        maxStringBytes = layout.hasStrings() ? maxBytes / 2 : 0;
        // The table grows by doubling, and always keeps room for a batch.
        long fitting = Long.highestOneBit((maxBytes - maxStringBytes) / GroupTable.bytesPerGroup(layout));
        maxGroups = (int) Math.min(maxSlots, Math.max(Batch.CAPACITY, fitting - Batch.CAPACITY));
    }

    @Override
    public void accept(Batch packets) {
        if (!selection.run(packets, packets.from(), packets.to())) {
            return;
        }
        for (int projection = 0; projection < projections; projection++) {
            rowsArePackets = projection == 0;
            if (packets.mayBeLate()) {
                int late = windows.dropLate(selection.result(projection), onTime, merge);
                context.counters().late += rowsArePackets ? late : 0;
            } else {
                merge(selection.result(projection));
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (windows.follow(command) != Windows.Move.NONE) {
            flush();
        }
        selection.follow(command);
        context.output().accept(command);
    }

    private void merge(TupleBatch rows) {
        RowStore groups = table.groups();
        for (int first = 0; first < rows.size(); first += maxGroups) {
            int count = Math.min(maxGroups, rows.size() - first);
            if (groups.size() + count > maxGroups || table.extraBytes() > maxStringBytes) {
                context.counters().evictions += groups.size();
                flush();
            }
            table.merge(rows.row(first), count);
            heldPackets += rowsArePackets ? count : 0;
        }
    }

    private void flush() {
        RowStore groups = table.groups();
        int size = groups.size();
        boolean discards = context.output().isCongested();
        context.counters().ringDrops += discards ? heldPackets : 0;
        heldPackets = 0;
        table.seal(false);
        for (int first = 0; first < size && !discards; first += Batch.CAPACITY) {
            context.output().accept(flushed.wrap(groups.row(first), Math.min(Batch.CAPACITY, size - first)));
        }
        if (size > 0) {
            groups.truncate(0);
            table.reindex(size);
        }
    }
}
