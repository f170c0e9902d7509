package io.tapscope.highlevel.window;

import io.tapscope.registry.tuple.TupleBatch;

/** What the open time windows of a {@link SlideNode} hold. */
interface WindowContents {
    /**
     * Takes rows that are in all windows from the next one to be emitted up to the one that ends at {@code lastEnd}.
     */
    void add(TupleBatch rows, long lastEnd);

    boolean isEmpty();

    /** Emits a window, with its end in the time column, and drops what no later one holds. */
    void emit(long end);

    void clear();

    /** The twin was made in the same way, and is empty. */
    void copyTo(WindowContents twin);

    /** Gives memory back if the budget is short of it. */
    void giveWay();
}
