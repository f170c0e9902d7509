package io.tapscope.highlevel.join;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.Longs;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** The rows of a join's right input that may still match, in chains by the hash of their keys, oldest first. */
final class RightRows {
    static final int NONE = -1;

    private static final int FEWEST_BUCKETS = 512;

    final RowQueue queue;
    private final @Nullable Lane hash;

    /** The numbers of a chain's first and last row, in the high and the low half. */
    private final Longs buckets;

    /** For each row, a tag from its hash and the number of the next in its chain. */
    private final Longs links;

    /** So many rows are in the chains, or {@link #NONE} if the arrays are new. */
    private int linked = NONE;

    RightRows(JoinCode.Side side, Allocator allocator) {
        Layout layout = new Layout(side.schema());
        buckets = new Longs(allocator);
        links = new Longs(allocator);
        queue = new RowQueue(layout, allocator);
        hash = side.hash() == JoinCode.ABSENT ? null : layout.slot(side.hash()).lane(0);
    }

    /** Also takes the room for their links, so that the budget sees it in time. */
    void add(TupleBatch batch) {
        queue.add(batch);
        reserve(queue.end());
    }

    /** What another batch may allocate. */
    long growthBytes() {
        return queue.rows().growthBytes()
                + 2L * Long.BYTES * (lengthFor(queue.end() + Batch.CAPACITY) - links.length());
    }

    /** Removes all rows and gives their memory back. */
    void free() {
        queue.free();
        renew(0);
    }

    /** Brings the chains up to date with the queue. */
    void link() {
        boolean moved = queue.compact(buckets.length() / 16);
        reserve(queue.end());
        if (moved || linked == NONE) {
            buckets.fill(NONE);
            linked = 0;
        }
        for (linked = Math.max(linked, queue.head()); linked < queue.end(); linked++) {
            long key = hash == null ? 0 : hash.read(queue.row(linked));
            int bucket = bucket(key);
            int first = first(key);
            links.set(linked, pack((int) key, NONE));
            if (first != NONE) {
                int last = (int) buckets.get(bucket);
                links.set(last, pack((int) (links.get(last) >> 32), linked));
            }
            buckets.set(bucket, pack(first == NONE ? linked : first, linked));
        }
    }

    int first(long key) {
        return (int) (buckets.get(bucket(key)) >> 32);
    }

    int next(int row) {
        return (int) links.get(row);
    }

    boolean mayHaveKey(int row, long key) {
        return (int) (links.get(row) >> 32) == (int) key;
    }

    /** Makes a chain start at a later row, or at {@link #NONE}. */
    void skipTo(long key, int row) {
        buckets.set(bucket(key), pack(row, (int) buckets.get(bucket(key))));
    }

    private void reserve(int rows) {
        if (rows >= links.length()) {
            renew(lengthFor(rows));
        }
    }

    private int lengthFor(int rows) {
        return Math.max(links.length(), Math.max(FEWEST_BUCKETS, 2 * Integer.highestOneBit(rows)));
    }

    private void renew(int length) {
        links.renew(length);
        buckets.renew(length);
        linked = NONE;
    }

    private int bucket(long key) {
        return (int) (key >>> 32) & (buckets.length() - 1);
    }

    private static long pack(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }
}
