package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Keeps rows as they are, and repeats them for each of their windows, in the order in which they came. */
final class HeldRows implements WindowContents {
    private final RowStore rows;
    private final Lane time;
    private final RowWriter output;
    private final int rowBytes;

    HeldRows(Schema schema, int timeColumn, NodeContext context) {
        Layout layout = new Layout(schema);
        rows = new RowStore(layout, context.allocator());
        time = layout.slot(timeColumn).lane(0);
        output = new RowWriter(schema, context.allocator(), context.output()::accept);
        rowBytes = layout.rowBytes();
    }

    @Override
    public void add(TupleBatch batch, long lastEnd) {
        rows.addAll(batch);
        for (int i = rows.size() - batch.size(); i < rows.size(); i++) {
            time.overwrite(rows.row(i), lastEnd);
        }
    }

    @Override
    public boolean isEmpty() {
        return rows.size() == 0;
    }

    @Override
    public void emit(long end) {
        for (int i = 0; i < rows.size(); i++) {
            long row = output.next();
            Memory.copyRow(rows.row(i), row, rowBytes);
            time.overwrite(row, end);
        }
        output.flush();
        rows.retain(number -> time.read(rows.row(number)) > end);
    }

    @Override
    public void copyTo(WindowContents twin) {
        Store.copy(rows, ((HeldRows) twin).rows);
    }

    @Override
    public void free() {}
}
