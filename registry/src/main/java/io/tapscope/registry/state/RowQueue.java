package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.ArrayDeque;
import java.util.Queue;

/** Rows that leave in the order in which they came. It knows the clock under which the oldest of them arrived. */
public final class RowQueue {
    private static final int FEWEST_WORTH_MOVING = 1024;

    private final RowStore rows;
    private final Queue<Arrival> arrivals = new ArrayDeque<>();
    private long lastClock = -1;
    private long oldestClock;
    private long removed;
    private int head;

    /** The rows from this one on, counted from the first ever, came under this clock. */
    private record Arrival(long row, long clockNanos) {}

    public RowQueue(Layout layout, Allocator allocator) {
        rows = new RowStore(layout, allocator);
    }

    public void add(TupleBatch batch, long clockNanos) {
        if (clockNanos != lastClock && batch.size() > 0) {
            lastClock = clockNanos;
            arrivals.add(new Arrival(removed + rows.size(), clockNanos));
        }
        rows.addAll(batch);
    }

    public boolean isEmpty() {
        return head == rows.size();
    }

    /** The number of the oldest row. Numbers hold until {@link #compact} says otherwise. */
    public int head() {
        return head;
    }

    public int end() {
        return rows.size();
    }

    public long row(int number) {
        return rows.row(number);
    }

    public long oldest() {
        return rows.row(head);
    }

    /** Removes the oldest row, which can still be read until the next {@link #add} or {@link #compact}. */
    public long remove() {
        return rows.row(head++);
    }

    public void clear() {
        head = rows.size();
    }

    /** A clock that no row in here is behind. */
    public long clockNanos(long ifEmpty) {
        while (!arrivals.isEmpty() && arrivals.element().row <= removed + head) {
            oldestClock = arrivals.remove().clockNanos;
        }
        return isEmpty() ? ifEmpty : Math.min(ifEmpty, oldestClock);
    }

    /** Reuses the room of removed rows if they are the majority, and more than {@code cost}; then numbers change. */
    public boolean compact(int cost) {
        clockNanos(0);
        if (head < Math.max(FEWEST_WORTH_MOVING, cost) || head < rows.size() / 2) {
            return false;
        }
        rows.removeFirst(head);
        removed += head;
        head = 0;
        return true;
    }
}
