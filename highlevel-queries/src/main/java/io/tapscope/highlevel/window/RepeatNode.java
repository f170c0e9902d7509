package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Passes on each row as many times as one of its columns says. */
public final class RepeatNode implements Node<TupleBatch> {
    private final Lane times;
    private final RowWriter rows;
    private final Receiver<TupleBatch> output;
    private final int rowBytes;
    private final StreamKind kind;

    /** The last column is what a window has gained of the row or, for DSTREAM, lost; below 1, the row is left out. */
    public RepeatNode(Schema schema, StreamKind kind, NodeContext context) {
        Layout layout = new Layout(schema);
        this.kind = kind;
        times = layout.slot(schema.size() - 1).lane(0);
        output = context.output();
        rows = new RowWriter(schema, context.allocator(), output::accept);
        rowBytes = layout.rowBytes();
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            for (long left = times.read(batch.row(i)); left > 0; left--) {
                Memory.copyRow(batch.row(i), rows.next(), rowBytes);
            }
        }
        rows.flush();
    }

    @Override
    public void accept(Command command) {
        output.accept(command);
    }

    /** A twin that is ended loses all of its rows, which says nothing about the open window. */
    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        return kind != StreamKind.DSTREAM;
    }
}
