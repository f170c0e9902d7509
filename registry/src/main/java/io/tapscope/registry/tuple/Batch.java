package io.tapscope.registry.tuple;

/** Packets or tuples that a node handles together. A batch is valid only during the call that delivers it. */
public interface Batch {
    /** Enough to spread the cost of a call and to overlap cache misses, yet few enough to stay in the first cache. */
    int CAPACITY = 256;

    int size();

    /** The index of its first row. */
    default int from() {
        return 0;
    }

    default int to() {
        return size();
    }

    /** Whether a row may be older than the last heartbeat, for a low-level node. */
    default boolean mayBeLate() {
        return false;
    }
}
