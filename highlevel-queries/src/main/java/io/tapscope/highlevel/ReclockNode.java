package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Gives a stream a new clock, which follows one of its columns. That is how a second order closes windows. */
public final class ReclockNode implements Node<TupleBatch> {
    private final Selection clockOfRow;
    private final Slot clock;
    private final Receiver<TupleBatch> output;
    private final TupleBatch passed;
    private final Windows windows;
    private long clockNanos;

    /**
     * Makes a node that tells of the clock before each row that is behind it, so that what is late depends on the rows
     * alone.
     *
     * @param code projects a row to the clock that it vouches for, or to NULL
     */
    public ReclockNode(Schema schema, SelectorCode code, WindowCode windowCode, NodeContext context) {
        clockOfRow = new Selection(code, context);
        clock = new Layout(code.output()).slot(0);
        passed = new TupleBatch(new Layout(schema));
        windows = new Windows(windowCode, schema, context);
        output = context.output();
    }

    @Override
    public void accept(TupleBatch batch) {
        clockOfRow.run(batch, 0, batch.size());
        TupleBatch clocks = clockOfRow.result(0);
        long announced = clockNanos;
        int from = 0;
        for (int i = 0; i < batch.size(); i++) {
            if (clockNanos != announced && windows.isClosed(batch.row(i))) {
                output.accept(passed.wrap(batch.row(from), i - from));
                output.accept(new Command.Heartbeat(clockNanos));
                announced = clockNanos;
                from = i;
            }
            if (clock.lane(0).read(clocks.row(i)) > clockNanos) {
                clockNanos = clock.lane(0).read(clocks.row(i));
                windows.follow(new Command.Heartbeat(clockNanos));
            }
        }
        output.accept(passed.wrap(batch.row(from), batch.size() - from));
        if (clockNanos != announced) {
            output.accept(new Command.Heartbeat(clockNanos));
        }
    }

    @Override
    public void accept(Command command) {
        if (!(command instanceof Command.Heartbeat) && !(command instanceof Command.StepBack)) {
            clockOfRow.follow(command);
            output.accept(command);
        }
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {

        return true;
    }
}
