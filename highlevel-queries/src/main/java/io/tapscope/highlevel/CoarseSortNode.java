package io.tapscope.highlevel;

import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/**
 * Orders rows by one increasing column, with ties in any order. A row whose value the clock has reached can then go
 * straight through, and most do.
 */
public final class CoarseSortNode implements Node<TupleBatch> {
    private final RowStore early;
    private final Windows reached;
    private final PendingRows held;
    private final Receiver<TupleBatch> output;
    private final TupleBatch run;

    /** The {@code windows} pass a value as soon as the clock has reached it. */
    public CoarseSortNode(Schema schema, WindowCode windows, NodeContext context) {
        Layout layout = new Layout(schema);
        early = new RowStore(layout, context.allocator().elastic());
        reached = new Windows(windows, schema, context);
        var shape = new SortedRuns.Shape(schema, windows.columns(), windows.columns(), Reducer.NONE);
        held = new PendingRows(early, shape, InputOrder.TOTAL, reached, context);
        output = context.output();
        run = new TupleBatch(layout);
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int from = 0, to; from < batch.size(); from = to) {
            boolean passes = reached.isClosed(batch.row(from));
            to = from + 1;
            while (to < batch.size() && reached.isClosed(batch.row(to)) == passes) {
                to++;
            }
            run.wrap(batch.row(from), to - from);
            if (passes) {
                output.accept(run);
            } else {
                held.spillIfCramped(early.growthBytes());
                early.addAll(run);
            }
        }
    }

    @Override
    public void accept(Command command) {
        held.release(reached.follow(command));
        held.spillIfCramped(0);
        output.accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        held.forEachBatch(twin::accept);
        return true;
    }
}
