package io.tapscope.lowlevel;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.Batch;

/** Filters packets, or rows that were decoded from them, and projects them to tuples. */
public final class PacketSelectNode implements Node<Batch> {
    private final Selection selection;
    private final Output output;
    private final NodeCounters counters;

    public PacketSelectNode(SelectorCode code, NodeContext context) {
        selection = new Selection(code, context);
        output = context.output();
        counters = context.counters();
    }

    @Override
    public void accept(Batch packets) {
        if (!selection.run(packets)) {
            return;
        }
        if (output.isCongested()) {
            counters.ringDrops += selection.result(0).size();
        } else {
            output.accept(selection.result(0));
        }
    }

    @Override
    public void accept(Command command) {
        selection.follow(command);
        output.accept(command);
    }
}
