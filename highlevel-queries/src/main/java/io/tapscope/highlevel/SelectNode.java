package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;

/** Filters and projects tuples, keeping their order. */
public final class SelectNode implements Node<TupleBatch> {
    private final Selection selection;
    private final int projections;
    private final Receiver<TupleBatch> output;

    public SelectNode(SelectorCode code, NodeContext context) {
        selection = new Selection(code, context);
        projections = code.projections();
        output = context.output();
    }

    @Override
    public void accept(TupleBatch batch) {
        if (selection.run(batch, 0, batch.size())) {
            for (int projection = 0; projection < projections; projection++) {
                output.accept(selection.result(projection));
            }
        }
    }

    @Override
    public void accept(Command command) {
        selection.follow(command);
        output.accept(command);
    }

    @Override
    public void resume(long rowsBefore) {
        selection.numberFrom(rowsBefore);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        return true;
    }
}
