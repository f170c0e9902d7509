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
            SortKey key = code.columns().get(i);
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
        long row = boundsAt(clockNanos);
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

    /** The rank of a row in the first of the columns; later windows have higher unsigned ranks. */
    public long rankOf(long row) {
        return columns[0].part.rank(row);
    }

    /** The first column's rank up to which, exclusive, windows have closed. */
    public long closedRank() {
        return columns[0].rank;
    }

    /**
     * Writes into a row's first column the earliest window of a rank above {@code rank}, and says whether the clock can
     * ever reach one.
     */
    public boolean writeWindowAfter(long rank, long row) {
        Bound column = columns[0];
        long bound = boundsAt(clockAbove(rank));
        column.slot.set(row, column.boundSlot.lane(0).read(bound));
        return !column.boundSlot.isNull(bound) && Long.compareUnsigned(rankOf(row), rank) > 0;
    }

    /** The earliest clock that closes a row's window in the first column; the largest number if none does. */
    public long closingNanos(long row) {
        return columns.length == 0 || columns[0].slot.isNull(row) ? Long.MAX_VALUE : clockAbove(rankOf(row));
    }

    /** Sets the columns of a row to the values that they have at a time. */
    public void write(long clockNanos, long row) {
        long bound = boundsAt(clockNanos);
        for (Bound column : columns) {
            column.slot.set(row, column.boundSlot.lane(0).read(bound));
        }
    }

    private long clockAbove(long rank) {
        Bound column = columns[0];
        long low = 0;
        for (long high = Long.MAX_VALUE; low < high; ) {
            long middle = (low + high) >>> 1;
            long bound = boundsAt(middle);
            if (column.boundSlot.isNull(bound) || Long.compareUnsigned(column.boundPart.rank(bound), rank) > 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private long boundsAt(long clockNanos) {
        Memory.putWord(clockRow.row(0), clockNanos);
        bounds.run(clockRow, 0, 1);
        return bounds.result(0).row(0);
    }
}
