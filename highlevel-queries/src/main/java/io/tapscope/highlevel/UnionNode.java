package io.tapscope.highlevel;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;

/** Passes on the rows of all inputs as they come. A sort behind it makes that a merge. */
public final class UnionNode implements Node<TupleBatch> {
    private final Receiver<TupleBatch> output;

    public UnionNode(NodeContext context) {
        output = context.output();
    }

    @Override
    public void accept(TupleBatch batch) {
        output.accept(batch);
    }

    @Override
    public void accept(Command command) {
        output.accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        return true;
    }
}
