package io.tapscope.highlevel.window;

import io.tapscope.registry.state.RowStore;

/** Rows whose numbers are all that others hold of them, so that they can be copied as they are. */
interface Store {
    /** Gives its memory back too. */
    void clear();

    /** The twin was made in the same way, and is empty. */
    void copyTo(Store twin);

    static void copy(RowStore from, RowStore to) {
        to.truncate(0);
        from.forEachBatch(to::addAll);
    }
}
