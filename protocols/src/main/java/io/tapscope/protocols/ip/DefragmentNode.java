package io.tapscope.protocols.ip;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Header;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.Layers;
import io.tapscope.capture.field.Depth;
import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.protocols.state.Recent;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reassembles datagrams, and runs a selection of packets over each. One has the link headers of its first fragment, and
 * the time and place of the one that completed it.
 */
public final class DefragmentNode implements Node<TupleBatch> {
    /** The columns of its input. */
    public static final List<Field> FIELDS = List.of(
            Fields.TIMESTAMP,
            Fields.POSITION,
            Fields.LABEL,
            Fields.named("direction"),
            Fields.named("vlan"),
            Fields.LINK_TYPE,
            Fields.named("len"),
            Fields.FRAME);

    private static final Field TUNNEL = Fields.named("tunnel_id");
    private static final int PATIENCE_SECONDS = 30;
    private static final int MOST_NESTED = 8;
    private static final long SECOND = 1_000_000_000;

    private final Depth depth;
    private final NodeContext context;
    private final RowView row;
    private final Selection selection;
    private final Recent<String, Datagram> open;
    private final PacketBatch packet = new PacketBatch();
    private final StringArena frames;

    public DefragmentNode(Schema input, Depth depth, SelectorCode code, NodeContext context) {
        this.depth = depth;
        this.context = context;
        row = new RowView(input);
        selection = new Selection(code, context);
        frames = new StringArena(context.allocator());
        open = new Recent<>(context.allocator(), PATIENCE_SECONDS, (_, forRoom) -> {
            if (forRoom) {
                context.counters().givenUp++;
            } else {
                count("a fragment never came");
            }
        });
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            row.at(batch.row(i));
            open.advance(row.getLong(0) / SECOND);
            var whole = new Datagram.Whole(row.getBytes(7), (int) row.getLong(6), (int) row.getLong(5));
            // A tunnel's datagram may hold a fragment in turn.
            for (int nested = 0; whole != null && nested < MOST_NESTED; nested++) {
                show(whole);
                if (!packet.layers(depth).ip().isFragment(0)) {
                    if (selection.run(packet, 0, 1)) {
                        IntStream.range(0, selection.projections())
                                .forEach(each -> context.output().accept(selection.result(each)));
                    }
                    break;
                }
                whole = add(whole);
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            open.advance(beat.clockNanos() / SECOND);
        } else if (command instanceof Command.End || command instanceof Command.StepBack) {
            open.finish();
        }
        selection.follow(command);
        context.output().accept(command);
    }

    private Datagram.@Nullable Whole add(Datagram.Whole frame) {
        Layers layers = packet.layers(depth);
        int start = (int) (layers.frames().address[0] - packet.frames().address[0]);

        try {
            Datagram.Fragment fragment = Datagram.Fragment.of(
                    frame.frame(),
                    frame.linkType(),
                    Header.offsetOf(packet.ip().network[0]),
                    start + Header.offsetOf(layers.ip().network[0]),
                    start + layers.ip().wireEnd(0));
            String tunnel = fragment.network() == fragment.outerNetwork()
                    ? ""
                    : Long.toString(packet.column(TUNNEL.id(), new int[1], 1)[0][0]);
            String key = row.getLong(2) + " " + row.get(4) + " " + tunnel + " " + fragment.key();
            Datagram datagram = Objects.requireNonNullElseGet(open.remove(key), Datagram::new);
            Datagram.Whole whole = datagram.add(fragment);
            if (whole == null) {
                open.put(key, datagram, datagram.heapBytes());
            }
            return whole;
        } catch (MalformedException malformed) {
            count(malformed.reason());
            return null;
        }
    }

    /** Makes a frame the one packet of the batch. */
    private void show(Datagram.Whole whole) {
        frames.clear();
        long address = frames.reserve(Frames.HEADROOM + whole.frame().length) + Frames.HEADROOM;
        Memory.write(whole.frame(), whole.frame().length, address);
        Frames one = packet.frames();
        one.address[0] = address;
        one.capturedLength[0] = whole.frame().length;
        one.wireLength[0] = whole.wireLength();
        one.linkType[0] = whole.linkType();
        packet.timestampNanos[0] = row.getLong(0);
        packet.positionBias = row.getLong(1) - address;
        packet.interfaces = row.getLong(2) == 0 ? List.of() : List.of(Label.unpack(row.getLong(2)));
        packet.direction[0] = row.isNull(3) ? 0 : "in".equals(row.get(3)) ? PacketBatch.INBOUND : PacketBatch.OUTBOUND;
        packet.filled(1);
    }

    private void count(String reason) {
        context.counters().malformed("IP: " + reason)[0]++;
    }
}
