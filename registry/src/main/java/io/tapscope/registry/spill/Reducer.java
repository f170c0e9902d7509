package io.tapscope.registry.spill;

import io.tapscope.registry.memory.StringArena;

/** Makes fewer rows of sorted ones, as they go to the disk and come back. Rows that tie come oldest first. */
public interface Reducer {
    Reducer NONE = (_, _, _) -> false;

    /**
     * Says whether a row needs no place of its own, after merging it into the last that got one if need be.
     *
     * @param last 0 for the first row
     * @param strings where {@code last} keeps a string that it takes from the row
     */
    boolean absorb(long last, long row, StringArena strings);

    /** Readies a row that has absorbed all that it will for leaving memory or, if it is {@code finished}, the node. */
    default void seal(long row, StringArena strings, boolean finished) {}

    /** Whether a row can be absorbed only by one that has all older rows of its key behind it. */
    default boolean needsOrder() {
        return false;
    }
}
