package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.LongConsumer;

/** Rows that leave in the order in which they came. */
final class Waiting implements Store {
    private final RowQueue rows;
    private final TupleBatch one;

    Waiting(Layout layout, Allocator allocator) {
        rows = new RowQueue(layout, allocator);
        one = new TupleBatch(layout);
    }

    /** Returns the copy. */
    long add(long row) {
        rows.compact(0);
        rows.add(one.wrap(row, 1));
        return rows.row(rows.end() - 1);
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    long oldest() {
        return rows.oldest();
    }

    /** The row holds until the next {@link #add}. */
    long remove() {
        return rows.remove();
    }

    void forEach(LongConsumer action) {
        for (int number = rows.head(); number < rows.end(); number++) {
            action.accept(rows.row(number));
        }
    }

    @Override
    public void clear() {
        rows.free();
    }

    @Override
    public void copyTo(Store twin) {
        forEach(((Waiting) twin)::add);
    }
}
