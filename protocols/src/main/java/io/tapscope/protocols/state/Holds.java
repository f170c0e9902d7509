package io.tapscope.protocols.state;

import org.agrona.collections.Long2LongHashMap;

/** The seconds for which rows are still owed, each as often as it is. */
public final class Holds {
    public static final long NONE = Long.MAX_VALUE;

    private final Long2LongHashMap counts = new Long2LongHashMap(0);

    /** Either may be {@link #NONE}. */
    public void move(long from, long to) {
        if (from == to) {
            return;
        }
        if (to != NONE) {
            counts.put(to, counts.get(to) + 1);
        }
        if (from != NONE) {
            long left = counts.remove(from) - 1;
            if (left > 0) {
                counts.put(from, left);
            }
        }
    }

    public long earliest() {
        long[] earliest = {NONE};
        counts.forEachLong((second, _) -> earliest[0] = Math.min(earliest[0], second));
        return earliest[0];
    }

    public static long secondOf(long nanos) {
        return nanos == NONE ? NONE : nanos / 1_000_000_000;
    }
}
