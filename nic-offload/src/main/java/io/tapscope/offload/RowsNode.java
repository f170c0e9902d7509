package io.tapscope.offload;

import io.tapscope.offload.split.Grouping;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/**
 * Turns the rows of a program's table into those of its low-level node. They are aggregated once more, since many can
 * fall into one group of the query. It runs beside that node's own instance, which passes the commands on.
 */
public final class RowsNode implements Node<TupleBatch> {
    private final Node<Batch> rest;
    private final Windows windows;
    private final Lane packets;
    private final NodeContext context;
    private boolean closesWindow;
    private boolean isDraining;
    private boolean discards;

    /** The {@code factory} makes a partial aggregation of the grouping's rest, with rows of this schema. */
    public RowsNode(
            Grouping grouping, Node.Factory<Batch> factory, Schema schema, WindowCode windowCode, NodeContext context) {
        this.context = context;
        rest = factory.initialize(context.writingTo(Output.ofRows(context.output()::accept)));
        windows = new Windows(windowCode, schema, context);
        packets = new Layout(grouping.schema()).slot(grouping.packetsColumn()).lane(0);
    }

    /** Whether the last command did. */
    public boolean closesWindow() {
        return closesWindow;
    }

    /**
     * A table goes up whole or not at all, so its own size cannot congest the ring. What comes in is counted in
     * packets.
     */
    @Override
    public void accept(TupleBatch rows) {
        discards = isDraining ? discards : context.output().isCongested();
        isDraining = true;
        long count = 0;
        for (int i = 0; i < rows.size(); i++) {
            count += packets.read(rows.row(i));
        }
        context.counters().rowsIn += count - rows.size();
        if (discards) {
            context.counters().ringDrops += count;
        } else {
            rest.accept(rows);
        }
    }

    /** An end is that of one drain. */
    @Override
    public void accept(Command command) {
        isDraining = false;
        closesWindow = !(command instanceof Command.End) && windows.follow(command) != Windows.Move.NONE;
        rest.accept(command);
    }
}
