package io.tapscope.highlevel;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;

/** Skips some rows of each window and passes on the next few. Without a window, it then ends the stream. */
public final class LimitNode implements Node<TupleBatch> {
    private final RowOrder windowOrder;
    private final RowStore firstOfWindow;
    private final TupleBatch passed;
    private final Receiver<TupleBatch> output;
    private final NodeContext context;
    private final long offset;
    private final long end;
    private long seenInWindow;

    /** Passes on the rows from {@code offset} up to {@code end}, counted from 0 in each window. */
    public LimitNode(Schema schema, List<Integer> windowColumns, long offset, long end, NodeContext context) {
        Layout layout = new Layout(schema);
        this.context = context;
        this.offset = offset;
        this.end = end;
        windowOrder = new RowOrder(
                layout,
                windowColumns.stream()
                        .map(column -> SortKey.natural(schema, column))
                        .toList());
        firstOfWindow = new RowStore(layout, context.allocator());
        passed = new TupleBatch(layout);
        output = context.output();
    }

    @Override
    public void accept(TupleBatch batch) {
        int from = 0;
        for (int i = 0; i < batch.size(); i++) {
            if (windowOrder.parts() > 0
                    && (firstOfWindow.size() == 0 || windowOrder.compare(firstOfWindow.row(0), batch.row(i)) != 0)) {
                pass(batch, from, i);
                from = i;
                seenInWindow = 0;
                firstOfWindow.truncate(0);
                firstOfWindow.add(batch.row(i));
            }
        }
        pass(batch, from, batch.size());
        if (isSatisfied()) {
            output.accept(Command.END);
        }
    }

    @Override
    public void accept(Command command) {
        if (windowOrder.parts() > 0 && context.restartsAt(command)) {
            firstOfWindow.truncate(0);
        }
        output.accept(command);
    }

    @Override
    public void resume(long rowsBefore) {
        seenInWindow = rowsBefore;
    }

    @Override
    public boolean isSatisfied() {
        return windowOrder.parts() == 0 && seenInWindow >= end;
    }

    /** Passes on the wanted part of some rows that all lie in the current window. */
    private void pass(TupleBatch batch, int from, int to) {
        int first = from + Math.clamp(offset - seenInWindow, 0, to - from);
        int last = from + Math.clamp(end - seenInWindow, 0, to - from);
        seenInWindow += to - from;
        if (first < last) {
            output.accept(passed.wrap(batch.row(first), last - first));
        }
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        return true;
    }
}
