package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/**
 * Merges partial aggregates, and emits each group when its window closes. Groups leave in the order of their keys, the
 * window's first, so the output is the same however the input was divided, and whichever part of it was spilled.
 */
public final class AggregateNode implements Node<TupleBatch> {
    private final GroupTable table;
    private final Windows windows;
    private final PendingRows held;
    private final NodeContext context;
    private final TupleBatch onTime;
    private final Consumer<TupleBatch> keep = this::keep;
    private final Consumer<TupleBatch> merge = this::merge;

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
        Allocator state = context.allocator().elastic();
        table = new GroupTable(layout, grouper, state);
        windows = new Windows(windowCode, schema, context);
        onTime = new TupleBatch(layout);
        var shape = new SortedRuns.Shape(
                schema,
                SortedRelease.byKeys(schema, windowCode.columns()),
                windowCode.columns(),
                new GroupReducer(grouper, state));
        held = new PendingRows(table.groups(), shape, readerNeeds, windows, context);
        if (hasTotal) {
            // As in SQL, the group of all rows exists even if there are none.
            long empty = context.allocator().allocate(layout.rowBytes());
            Memory.zero(empty, layout.rowBytes());
            table.merge(empty, 1);
        }
    }

    @Override
    public void accept(TupleBatch batch) {
        context.counters().late += windows.dropLate(batch, onTime, keep);
    }

    @Override
    public void accept(Command command) {
        int groups = table.groups().size();
        Windows.Move move = windows.follow(command);
        held.release(move);
        if (move == Windows.Move.BACK) {
            context.counters().reopenings++;
        }
        if (!(command instanceof Command.End)) {
            if (table.groups().size() < groups) {
                table.reindex(groups);
            }
            if (move == Windows.Move.FORWARD) {
                held.reload(merge);
            }
            // Other queries may need the room, also while this one gets no rows.
            makeRoom(0);
        }
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        table.seal(false);
        held.forEachBatch(twin::accept);
        return true;
    }

    private void keep(TupleBatch rows) {
        makeRoom(table.growthBytes(rows.size()));
        if (held.defersReducing()) {
            table.groups().addAll(rows);
        } else {
            merge(rows);
        }
    }

    private void merge(TupleBatch rows) {
        table.merge(rows.row(0), rows.size());
    }

    private void makeRoom(long growthBytes) {
        if (held.spillIfCramped(growthBytes)) {
            table.clear();
        }
    }
}
