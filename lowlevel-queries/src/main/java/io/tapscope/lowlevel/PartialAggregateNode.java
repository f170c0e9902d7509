package io.tapscope.lowlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/**
 * Filters packets and merges them into a table of bounded size. When the table is full or a window closes, all of its
 * groups go up as partial aggregates. Its size therefore changes the speed and never the result.
 */
public final class PartialAggregateNode implements Node<Batch> {
    private final Selection selection;
    private final int projections;
    private final Grouper grouper;
    private final PartialTable table;
    private final StringArena noStrings;
    private final Windows windows;
    private final NodeContext context;
    private final TupleBatch onTime;
    private final TupleBatch piece;
    private final int maxSlots;
    private final Consumer<TupleBatch> mergePackets = this::mergePackets;
    private final Consumer<TupleBatch> mergeRepeats = this::mergeRepeats;
    private final Consumer<TupleBatch> send = this::send;
    private long heldPackets;
    private int halvings;

    /** The table stays within {@code maxBytes}, apart from one batch, and holds at most {@code maxSlots} groups. */
    public PartialAggregateNode(
            SelectorCode code,
            Grouper grouper,
            WindowCode windowCode,
            int maxSlots,
            long maxBytes,
            NodeContext context) {
        this.context = context;
        this.grouper = grouper;
        selection = new Selection(code, context);
        projections = code.projections();
        table = new PartialTable(code.output(), grouper, maxSlots, maxBytes, context.allocator(), this::evict);
        this.maxSlots = maxSlots;
        piece = new TupleBatch(new Layout(code.output()));
        noStrings = new StringArena(context.allocator());
        windows = new Windows(windowCode, code.output(), context);
        onTime = new TupleBatch(new Layout(code.output()));
    }

    @Override
    public void accept(Batch packets) {
        if (packets instanceof PartialRows partial) {
            context.counters().shared += partial.size();
            table.merge(partial.rows);
            heldPackets += partial.size();
        } else if (selection.run(packets)) {
            for (int projection = 0; projection < projections; projection++) {
                // A packet gives a row for each projection, and is counted by its first.
                Consumer<TupleBatch> merge = projection == 0 ? mergePackets : mergeRepeats;
                if (packets.mayBeLate()) {
                    int late = windows.dropLate(selection.result(projection), onTime, merge);
                    context.counters().late += projection == 0 ? late : 0;
                } else {
                    merge.accept(selection.result(projection));
                }
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Sampling sampling) {
            flush();
            halvings = sampling.halvings();
        } else if (windows.follow(command) != Windows.Move.NONE || command instanceof Command.Flush) {
            flush();
        } else if (command instanceof Command.Heartbeat && !context.output().needsEveryHeartbeat()) {
            return;
        }
        selection.follow(command);
        context.output().accept(command);
    }

    private void mergePackets(TupleBatch rows) {
        merge(rows, 1);
    }

    private void mergeRepeats(TupleBatch rows) {
        merge(rows, 0);
    }

    private void merge(TupleBatch rows, int packetsPerRow) {
        for (int first = 0; first < rows.size(); first += piece.size()) {
            table.merge(piece.wrap(rows.row(first), Math.min(maxSlots, rows.size() - first)));
            heldPackets += (long) packetsPerRow * piece.size();
        }
    }

    private void evict() {
        context.counters().evictions += table.size();
        flush();
    }

    private void flush() {
        boolean discards = context.output().isCongested();
        context.counters().ringDrops += discards ? heldPackets : 0;
        heldPackets = 0;
        table.flush(discards ? _ -> {} : send);
    }

    /** Merging a group with itself doubles its counts and sums, and leaves its extremes as they are. */
    private void send(TupleBatch groups) {
        for (int doubling = 0; doubling < halvings; doubling++) {
            for (int i = 0; i < groups.size(); i++) {
                grouper.combine(groups.row(i), groups.row(i), noStrings);
            }
        }
        context.output().accept(groups);
    }
}
