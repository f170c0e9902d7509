package io.tapscope.highlevel;

import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.BitSet;
import java.util.List;

/** Sorts rows, holding each only until the clock shows that none can come before it. */
public final class SortNode implements Node<TupleBatch> {
    private static final int FIRST_PRUNE_ROWS = 2048;

    private final RowStore rows;
    private final RowOrder order;
    private final RowOrder windowOrder;
    private final Windows windows;
    private final PendingRows held;
    private final Receiver<TupleBatch> output;
    private final long wantedPerWindow;
    private final TupleBatch run;
    /** Whether the closed rows are the first ones, once all are sorted. */
    private final boolean closesFromFront;
    /** So many of the first rows are sorted. Most streams arrive that way, and then nothing needs to move. */
    private int sortedRows;

    private long pruneAtRows = FIRST_PRUNE_ROWS;

    /** The last wanted row of a window that is already full, or -1. */
    private int cutoff = -1;

    /**
     * Makes a node that may discard all but the first {@code wantedPerWindow} rows of each window.
     *
     * @param windowKeys how many of the leading keys make a window
     */
    public SortNode(
            Schema schema,
            List<SortKey> keys,
            int windowKeys,
            long wantedPerWindow,
            WindowCode windowCode,
            NodeContext context) {
        Layout layout = new Layout(schema);
        this.wantedPerWindow = wantedPerWindow;
        rows = new RowStore(layout, context.allocator().elastic());
        order = new RowOrder(layout, keys);
        windowOrder = new RowOrder(layout, keys.subList(0, windowKeys));
        windows = new Windows(windowCode, schema, context);
        Reducer limit =
                wantedPerWindow == Long.MAX_VALUE ? Reducer.NONE : new WindowLimit(windowOrder, wantedPerWindow);
        held = new PendingRows(
                rows,
                new SortedRuns.Shape(schema, keys, windowCode.columns(), limit),
                InputOrder.TOTAL,
                windows,
                context);
        output = context.output();
        run = new TupleBatch(layout);
        closesFromFront = !keys.isEmpty() && windowCode.columns().equals(keys.subList(0, 1));
    }

    @Override
    public void accept(TupleBatch batch) {
        makeRoom(rows.growthBytes());
        if (cutoff < 0) {
            rows.addAll(batch);
        } else {
            rows.makeRoom();
            for (int i = 0; i < batch.size(); i++) {
                if (!isPastCutoff(batch.row(i))) {
                    rows.add(batch.row(i));
                }
            }
        }
        if (rows.size() >= pruneAtRows && rows.size() / 2 > wantedPerWindow) {
            prune();
        }
    }

    @Override
    public void accept(Command command) {
        int before = rows.size();
        Windows.Move move = windows.follow(command);
        if (move == Windows.Move.FORWARD && closesFromFront && !held.isDueOnDisk() && isSorted()) {
            releaseFront();
        } else if (move != Windows.Move.NONE) {
            held.release(move);
            sortedRows = rows.size() == before ? sortedRows : 0;
        }
        cutoff = rows.size() == before ? cutoff : -1;
        // Other queries may need the room, also while this one gets no rows.
        makeRoom(0);
        output.accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        held.forEachBatch(twin::accept);
        return true;
    }

    private void makeRoom(long growthBytes) {
        if (held.spillIfCramped(growthBytes)) {
            sortedRows = 0;
            cutoff = -1;
            pruneAtRows = FIRST_PRUNE_ROWS;
        }
    }

    private boolean isSorted() {
        int next = Math.max(1, sortedRows);
        while (next < rows.size() && order.compare(rows.row(next - 1), rows.row(next)) <= 0) {
            next++;
        }
        sortedRows = Math.min(next, rows.size());
        return sortedRows == rows.size();
    }

    private void releaseFront() {
        int closed = 0;
        for (int open = rows.size(); closed < open; ) {
            int middle = (closed + open) >>> 1;
            if (windows.isClosed(rows.row(middle))) {
                closed = middle + 1;
            } else {
                open = middle;
            }
        }
        for (int first = 0; first < closed; first += Batch.CAPACITY) {
            output.accept(run.wrap(rows.row(first), Math.min(Batch.CAPACITY, closed - first)));
        }
        if (closed > 0) {
            rows.removeFirst(closed);
            sortedRows -= closed;
        }
    }

    private boolean isPastCutoff(long row) {
        return order.compare(row, rows.row(cutoff)) > 0 && windowOrder.compare(row, rows.row(cutoff)) == 0;
    }

    private void prune() {
        RowSorter sorted = held.sortAll();
        BitSet wanted = new BitSet(rows.size());
        int lastWanted = -1;
        long rank = 0;
        for (int i = 0; i < rows.size(); i++) {
            boolean sameWindow = i > 0 && windowOrder.compare(rows.row(sorted.at(i - 1)), rows.row(sorted.at(i))) == 0;
            rank = sameWindow ? rank + 1 : 1;
            wanted.set(sorted.at(i), rank <= wantedPerWindow);
            lastWanted = rank == wantedPerWindow ? sorted.at(i) : lastWanted;
        }
        int kept = 0;
        cutoff = -1;
        for (int row = wanted.nextSetBit(0); row >= 0; row = wanted.nextSetBit(row + 1)) {
            cutoff = row == lastWanted ? kept : cutoff;
            rows.move(row, kept++);
        }
        rows.truncate(kept);
        sortedRows = 0;
        pruneAtRows = Math.max(FIRST_PRUNE_ROWS, 2L * kept);
    }
}
