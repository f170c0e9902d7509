package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/** Rows that leave in the order in which they came. */
public final class RowQueue {
    private static final int FEWEST_WORTH_MOVING = 1024;

    private final RowStore rows;
    private int head;

    public RowQueue(Layout layout, Allocator allocator) {
        rows = new RowStore(layout, allocator);
    }

    /** Those before the {@link #head} have left. */
    public RowStore rows() {
        return rows;
    }

    public void add(TupleBatch batch) {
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

    /** Shows the rows, oldest first, and keeps them. */
    public void forEachBatch(Consumer<TupleBatch> action) {
        TupleBatch one = new TupleBatch(rows.layout());
        for (int number = head; number < rows.size(); number++) {
            action.accept(one.wrap(rows.row(number), 1));
        }
    }

    public void clear() {
        head = rows.size();
    }

    /** Removes all rows and gives their memory back. Numbers start again. */
    public void free() {
        rows.clear();
        head = 0;
    }

    /** Reuses the room of removed rows if they are the majority, and more than {@code cost}; then numbers change. */
    public boolean compact(int cost) {
        if (head < Math.max(FEWEST_WORTH_MOVING, cost) || head < rows.size() / 2) {
            return false;
        }
        rows.removeFirst(head);
        head = 0;
        return true;
    }
}
