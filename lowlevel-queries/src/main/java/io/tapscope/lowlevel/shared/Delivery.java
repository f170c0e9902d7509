package io.tapscope.lowlevel.shared;

import io.tapscope.lowlevel.PartialRows;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Rewrites rows of a shared table in the layout of one node, and gives them to it. */
final class Delivery {
    private final Receiver<Batch> node;
    private final Windows windows;
    private final PartialRows partial;
    private final Lane slice;
    private final Move[] moves;
    private final int rowBytes;
    private final long scratch;

    /** A row with the windows of one slice, and with the presence of the values that are never NULL at the source. */
    private final long template;

    private long templateSlice = -1;

    private record Move(Lane from, Lane to) {}

    /** The {@code scratch} has room for a batch of the node's rows. */
    Delivery(SharedCode.Recipient recipient, Layout source, Receiver<Batch> node, long scratch, NodeContext context) {
        Layout layout = new Layout(recipient.schema());
        this.node = node;
        slice = source.slot(0).lane(0);
        this.scratch = scratch;
        windows = new Windows(recipient.windows(), recipient.schema(), context);
        partial = new PartialRows(layout);
        rowBytes = layout.rowBytes();
        template = context.allocator().allocate(rowBytes);
        Memory.zeroRow(template, rowBytes);
        List<Move> found = new ArrayList<>();
        for (int column = 0; column < recipient.sources().size(); column++) {
            if (recipient.sources().get(column) >= 0) {
                addMoves(source.slot(recipient.sources().get(column)), layout.slot(column), found);
            }
        }
        moves = found.toArray(Move[]::new);
    }

    void deliver(TupleBatch shards, int[] chosen, int count, long packets) {
        for (int n = 0; n < count; n++) {
            long own = slice.read(shards.row(chosen[n]));
            if (own != templateSlice) {
                templateSlice = own;
                windows.write(templateSlice * Slices.SECOND, template);
            }
            Memory.copyRow(template, scratch + (long) n * rowBytes, rowBytes);
        }
        for (Move move : moves) {
            move(move.from, move.to, shards, chosen, count);
        }
        node.accept(partial.of(scratch, count, Math.toIntExact(packets)));
    }

    private void move(Lane from, Lane to, TupleBatch shards, int[] chosen, int count) {
        int fromOffset = from.offset();
        int fromShift = from.shift();
        int toShift = to.shift();
        long mask = from.mask();
        long word = scratch + to.offset();
        for (int n = 0; n < count; n++, word += rowBytes) {
            long value = Memory.word(shards.row(chosen[n]) + fromOffset) >>> fromShift & mask;
            Memory.putWord(word, Memory.word(word) | value << toShift);
        }
    }

    private void addMoves(Slot from, Slot to, List<Move> found) {
        for (int lane = 0; lane < from.lanes().size(); lane++) {
            found.add(new Move(from.lane(lane), to.lane(lane)));
        }
        // The family of an address is its presence.
        if (to.presence() != null && to.type() != Type.IP) {
            if (from.presence() == null) {
                to.presence().write(template, 1);
            } else {
                found.add(new Move(from.presence(), to.presence()));
            }
        }
    }
}
