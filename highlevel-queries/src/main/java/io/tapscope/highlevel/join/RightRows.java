package io.tapscope.highlevel.join;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of a join's right input that may still match, in chains by the hash of their keys, oldest first. */
final class RightRows {
    static final int NONE = -1;

    private static final int FEWEST_BUCKETS = 1024;

    final RowQueue queue;
    private final Allocator allocator;
    private final @Nullable Lane hash;

    /** The numbers of a chain's first and last row, in the high and the low half. */
    private long[] buckets = {};

    /** For each row, a tag from its hash and the number of the next in its chain. */
    private long[] links = {};

    private int linked;

    RightRows(JoinCode.Side side, Allocator allocator) {
        Layout layout = new Layout(side.schema());
        this.allocator = allocator;
        queue = new RowQueue(layout, allocator);
        hash = side.hash() == JoinCode.ABSENT ? null : layout.slot(side.hash()).lane(0);
    }

    /** Brings the chains up to date with the queue. */
    void link() {
        boolean stale = queue.compact(buckets.length / 16);
        if (queue.end() >= links.length) {
            int length = Math.max(FEWEST_BUCKETS, 2 * Integer.highestOneBit(queue.end()));
            links = allocator.enlarge(links, length);
            buckets = allocator.enlarge(buckets, length);
            stale = true;
        }
        if (stale) {
            Arrays.fill(buckets, NONE);
            linked = 0;
        }
        for (linked = Math.max(linked, queue.head()); linked < queue.end(); linked++) {
            long key = hash == null ? 0 : hash.read(queue.row(linked));
            int bucket = bucket(key);
            int first = first(key);
            links[linked] = pack((int) key, NONE);
            if (first != NONE) {
                int last = (int) buckets[bucket];
                links[last] = pack((int) (links[last] >> 32), linked);
            }
            buckets[bucket] = pack(first == NONE ? linked : first, linked);
        }
    }

    int first(long key) {
        return (int) (buckets[bucket(key)] >> 32);
    }

    int next(int row) {
        return (int) links[row];
    }

    boolean mayHaveKey(int row, long key) {
        return (int) (links[row] >> 32) == (int) key;
    }

    /** Makes a chain start at a later row, or at {@link #NONE}. */
    void skipTo(long key, int row) {
        buckets[bucket(key)] = pack(row, (int) buckets[bucket(key)]);
    }

    private int bucket(long key) {
        return (int) (key >>> 32) & (buckets.length - 1);
    }

    private static long pack(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }
}
