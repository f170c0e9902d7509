package io.tapscope.registry.kernel;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/** Knows which rows lie in windows that the clock has passed. Each ordered column is a function of the clock. */
public final class Windows {
    /** What a command did to the windows. */
    public enum Move {
        NONE,
        FORWARD,
        /** The clock was set back, into a window that had closed. */
        BACK,
        /** All of them end here: the input has ended, or their keys get another meaning. */
        ALL
    }

    private final NodeContext context;

    private final Selection bounds;
    private final TupleBatch clockRow;
    private final Bound[] columns;

    private static final class Bound {
        final Slot slot;
        final Slot boundSlot;
        final RowOrder.Part part;
        final RowOrder.Part boundPart;

        /** Rows of a lower unsigned rank are closed. */
        long rank;

        Bound(Slot slot, Slot boundSlot, boolean decreasing) {
            this.slot = slot;
            this.boundSlot = boundSlot;
            part = RowOrder.Part.of(slot, 0, decreasing);
            boundPart = RowOrder.Part.of(boundSlot, 0, decreasing);
        }
    }

    public Windows(WindowCode code, Schema schema, NodeContext context) {
        // An overflow in a bound is not an overflow in a row, so it goes to counters that nobody reads.
        bounds = new Selection(
                code.bounds(),
                new NodeContext(
                        context.allocator(),
                        new NodeCounters(),
                        context.output(),
                        context.parameters(),
                        context.keyParameters()));
        this.context = context;
        clockRow = new TupleBatch(new Layout(WindowCode.CLOCK))
                .wrap(context.allocator().allocate(Long.BYTES), 1);
        Layout layout = new Layout(schema);
        Layout boundLayout = new Layout(code.bounds().output());
        columns = new Bound[code.columns().size()];
        for (int i = 0; i < columns.length; i++) {
            SortKey key = SortKey.natural(schema, code.columns().get(i));
            columns[i] = new Bound(layout.slot(key.column()), boundLayout.slot(i), key.descending());
        }
    }

    public Move follow(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            return advance(beat.clockNanos());
        }
        bounds.follow(command);
        boolean steppedBack = command instanceof Command.StepBack && columns.length > 0;
        if (!steppedBack && !(command instanceof Command.End) && !context.restartsAt(command)) {
            return Move.NONE;
        }
        for (Bound column : columns) {
            column.rank = 0;
        }
        return steppedBack ? Move.BACK : Move.ALL;
    }

    private Move advance(long clockNanos) {
        Memory.putWord(clockRow.row(0), clockNanos);
        bounds.run(clockRow, 0, 1);
        long row = bounds.result(0).row(0);
        Move move = Move.NONE;
        for (Bound column : columns) {
            long rank = column.boundSlot.isNull(row) ? column.rank : column.boundPart.rank(row);
            if (rank != column.rank && move != Move.BACK) {
                move = Long.compareUnsigned(rank, column.rank) > 0 ? Move.FORWARD : Move.BACK;
            }
            column.rank = rank;
        }
        return move;
    }

    public boolean isClosed(long row) {
        for (Bound column : columns) {
            if (Long.compareUnsigned(column.part.rank(row), column.rank) < 0 && !column.slot.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    /** Passes on the rows whose windows are open, in runs that {@code view} shows, and counts the others. */
    public int dropLate(TupleBatch batch, TupleBatch view, Consumer<TupleBatch> open) {
        int late = 0;
        int from = 0;
        for (int i = 0; i <= batch.size(); i++) {
            if (i == batch.size() || isClosed(batch.row(i))) {
                open.accept(view.wrap(batch.row(from), i - from));
                from = i + 1;
                late += i < batch.size() ? 1 : 0;
            }
        }
        return late;
    }
}
