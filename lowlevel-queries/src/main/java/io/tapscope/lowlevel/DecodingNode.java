package io.tapscope.lowlevel;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.protocol.DecoderNode;
import io.tapscope.registry.tuple.Batch;

/** Decodes datagrams on the capture thread, and gives their rows to the node that would otherwise read packets. */
public final class DecodingNode implements Node<Batch> {
    private final Selection packets;
    private final Node<Batch> reader;
    private final DecoderNode decoder;
    private boolean mayBeLate;

    /** The {@code code} projects packets to the decoder's input. */
    public DecodingNode(SelectorCode code, DecoderNode.Use use, Node<Batch> reader, NodeContext context) {
        this.reader = reader;
        packets = new Selection(code, context);
        decoder = new DecoderNode(
                use, null, 1, context.writingTo(Output.ofRows(rows -> reader.accept(rows.late(mayBeLate)))));
    }

    @Override
    public void accept(Batch batch) {
        if (packets.run(batch)) {
            mayBeLate = batch.mayBeLate();
            decoder.accept(packets.result(0));
        }
    }

    @Override
    public void accept(Command command) {
        packets.follow(command);
        reader.accept(command);
    }
}
