package io.tapscope.highlevel.sequence;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Puts behind each row what was remembered of the one before it with the same key, or NULLs. */
public final class LagNode implements Node<TupleBatch> {
    private final NodeContext context;
    private final Selection remembered;
    private final GroupTable table;
    private final Windows forgotten;
    private final RowWriter output;
    private final Sweeps sweeps = new Sweeps();
    private final int inputBytes;
    private final int memoryBytes;
    private boolean moved;

    /** A row is remembered as {@code code} projects it, keys first, until the clock passes its {@code windows}. */
    public LagNode(Schema input, SelectorCode code, Grouper keys, WindowCode windows, NodeContext context) {
        Layout memory = new Layout(code.output());
        this.context = context;
        remembered = new Selection(code, context);
        table = new GroupTable(memory, keys, context.allocator());
        forgotten = new Windows(windows, code.output(), context);
        output = new RowWriter(input.followedBy(code.output()), context.allocator(), context.output()::accept);
        inputBytes = new Layout(input).rowBytes();
        memoryBytes = memory.rowBytes();
    }

    @Override
    public void accept(TupleBatch batch) {
        remembered.run(batch, 0, batch.size());
        TupleBatch memories = remembered.result(0);
        table.prepare(memories.row(0), memories.size());
        for (int i = 0; i < batch.size(); i++) {
            long row = output.next();
            long previous = table.find(i, memories.row(i));
            Memory.copyRow(batch.row(i), row, inputBytes);
            if (previous == 0) {
                Memory.zeroRow(row + inputBytes, memoryBytes);
            } else {
                Memory.copyRow(previous, row + inputBytes, memoryBytes);
                table.groups().replace(previous, memories.row(i));
            }
        }
        output.flush();
    }

    @Override
    public void accept(Command command) {
        Windows.Move move = forgotten.follow(command);
        moved |= move == Windows.Move.FORWARD;
        if (move == Windows.Move.ALL || move == Windows.Move.BACK) {
            table.retain(_ -> false);
        } else if (moved && sweeps.isDue(table.groups().size())) {
            table.retain(number -> !forgotten.isClosed(table.groups().row(number)));
            sweeps.done(table.groups().size());
            moved = false;
        }
        remembered.follow(command);
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        table.groups().forEachBatch(rows -> ((LagNode) twin).table.merge(rows.row(0), rows.size()));
        return true;
    }
}
