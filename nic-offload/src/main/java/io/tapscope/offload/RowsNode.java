package io.tapscope.offload;

import io.tapscope.offload.split.Grouping;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;

/**
 * Turns the rows of a program's table into those of its low-level node. It runs beside that node's own instance, which
 * passes the commands on.
 */
public final class RowsNode implements Node<TupleBatch> {
    private final Selection rest;
    private final int projections;
    private final Windows windows;
    private final Lane packets;
    private final NodeContext context;
    private boolean closesWindow;

    /** The {@code code} is that of the grouping's rest. */
    public RowsNode(Grouping grouping, SelectorCode code, WindowCode windowCode, NodeContext context) {
        this.context = context;
        rest = new Selection(code, context);
        projections = code.projections();
        windows = new Windows(windowCode, code.output(), context);
        packets = new Layout(grouping.schema()).slot(grouping.packetsColumn()).lane(0);
    }

    /** Whether the last command did. */
    public boolean closesWindow() {
        return closesWindow;
    }

    /** What comes in is counted in packets, as on the host. */
    @Override
    public void accept(TupleBatch rows) {
        for (int i = 0; i < rows.size(); i++) {
            context.counters().rowsIn += packets.read(rows.row(i)) - 1;
        }
        if (!rest.run(rows, 0, rows.size())) {
            return;
        }
        if (context.output().isCongested()) {
            for (int i = 0; i < rest.result(0).size(); i++) {
                context.counters().ringDrops += packets.read(rows.row(rest.source(i)));
            }
            return;
        }
        for (int projection = 0; projection < projections; projection++) {
            context.output().accept(rest.result(projection));
        }
    }

    @Override
    public void accept(Command command) {
        closesWindow = windows.follow(command) != Windows.Move.NONE;
        rest.follow(command);
    }
}
