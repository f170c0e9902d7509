package io.tapscope.lowlevel;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;

/** Filters packets and projects them to tuples. */
public final class PacketSelectNode implements Node<PacketBatch> {
    private final Selection selection;
    private final Output output;
    private final NodeCounters counters;

    public PacketSelectNode(SelectorCode code, NodeContext context) {
        selection = new Selection(code, context);
        output = context.output();
        counters = context.counters();
    }

    @Override
    public void accept(PacketBatch packets) {
        if (!selection.run(packets, packets.from(), packets.to())) {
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
