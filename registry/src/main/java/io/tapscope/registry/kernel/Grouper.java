package io.tapscope.registry.kernel;

import io.tapscope.registry.memory.StringArena;

/** The generated key and merge code for rows of partial aggregates. */
public interface Grouper {
    void hash(long rows, int count, long seed, long[] hashes);

    /**
     * Merges each row into the group at the same index of {@code groups}, if that is not 0 and has the same key.
     *
     * @param strings where a group keeps a string that it takes from a row
     * @return the number of other rows, whose indexes are left in {@code misses}
     */
    int merge(long rows, int count, long[] groups, int[] misses, StringArena strings);

    boolean sameKey(long group, long row);

    /** Merges one row into a group, whatever their keys. */
    void combine(long group, long row, StringArena strings);

    /**
     * Whether some states live in objects, so that a group must be {@link #seal sealed} before it is read or dropped.
     */
    default boolean hasObjects() {
        return false;
    }

    /**
     * Moves a group's objects into its row, as bytes. It can still take more rows afterwards.
     *
     * @param finished whether a result will be asked of it; otherwise a single row's arguments may stay as they are
     */
    default void seal(long group, StringArena strings, boolean finished) {}

    /** Tells the running aggregates of a sealed group that their window has ended. */
    default void nextWindow(long group, StringArena strings) {}

    default long objectBytes() {
        return 0;
    }
}
