package io.tapscope.registry.kernel;

import io.tapscope.registry.memory.StringArena;

/** The generated key and merge code for rows of partial aggregates. It has no state. */
public interface Grouper {
    void hash(long rows, int count, long seed, long[] hashes);

    /**
     * Merges each row into the group at the same index of {@code groups}, if that is not 0 and has the same key.
     *
     * @param strings where a group keeps a string that it takes from a row
     * @return the number of other rows, whose indexes are left in {@code misses}
     */
    int merge(long rows, int count, long[] groups, int[] misses, StringArena strings);
}
