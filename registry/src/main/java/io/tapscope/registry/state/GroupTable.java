package io.tapscope.registry.state;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Merges rows of partial aggregates by key. The groups lie densely in order of arrival, which keeps the busy ones close
 * together, under an index with linear probing. A batch goes through in passes so that its cache misses overlap.
 */
public final class GroupTable {
    /** An index entry has the high half of the hash above the group's number plus one. */
    private static final long HASH_HALF = -1L << 32;

    private static final int INITIAL_ENTRIES = 4 * Batch.CAPACITY;

    private final Grouper grouper;
    private final Allocator allocator;
    private final RowStore groups;
    private final int rowBytes;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long[] hashes = new long[Batch.CAPACITY];
    private final long[] candidates = new long[Batch.CAPACITY];
    private final int[] misses = new int[Batch.CAPACITY];
    private final int[] singleMiss = new int[1];
    private long index;
    private long entries;
    private int homeShift;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public GroupTable(Layout layout, Grouper grouper, Allocator allocator) {
        this.grouper = grouper;
        this.allocator = allocator;
        groups = new RowStore(layout, allocator);
        rowBytes = layout.rowBytes();
        newIndex(INITIAL_ENTRIES);
    }

    /** The most that a group takes, without its strings. */
    public static long bytesPerGroup(Layout layout) {
        return layout.rowBytes() + 2L * Long.BYTES;
    }

    /** Whoever removes groups calls {@link #reindex} before the next merge. */
    public RowStore groups() {
        return groups;
    }

    /** Merges up to a batch of adjacent rows. */
    public void merge(long rows, int count) {
        groups.makeRoom();
        if (2L * (groups.size() + count) > entries) {
            growIndex();
        }
        grouper.hash(rows, count, seed, hashes);
        touchIndex(count);
        findCandidates(count);
        touchCandidates(count);
        int missed = grouper.merge(rows, count, candidates, misses, groups.strings());
        for (int i = 0; i < missed; i++) {
            mergeOrAdd(rows + (long) misses[i] * rowBytes, hashes[misses[i]]);
        }
    }

    /** Rebuilds the index after groups were removed, from a table that held {@code formerSize}. */
    public void reindex(int formerSize) {
        // Clearing costs the index's size, so one flood must not tax every quiet window after it.
        if (entries > INITIAL_ENTRIES && entries > 16L * formerSize) {
            allocator.free(index);
            newIndex(Math.max(INITIAL_ENTRIES, 4L * Integer.highestOneBit(formerSize)));
        } else {
            Memory.zero(index, entries * Long.BYTES);
        }
        for (int first = 0; first < groups.size(); first += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, groups.size() - first);
            grouper.hash(groups.row(first), count, seed, hashes);
            touchIndex(count);
            for (int i = 0; i < count; i++) {
                link((hashes[i] & HASH_HALF) | (first + i + 1));
            }
        }
    }

    private void touchIndex(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += entry(hashes[i] >>> homeShift);
        }
        touched += sum;
    }

    private void findCandidates(int count) {
        for (int i = 0; i < count; i++) {
            long hash = hashes[i];
            long place = hash >>> homeShift;
            long entry = entry(place);
            while (((entry ^ hash) & HASH_HALF) != 0 && entry != 0) {
                place = next(place);
                entry = entry(place);
            }
            candidates[i] = entry == 0 ? 0 : groups.row((int) entry - 1);
        }
    }

    private void touchCandidates(int count) {
        long sum = 0;
        long any = groups.row(0);
        for (int i = 0; i < count; i++) {
            long group = Math.max(candidates[i], any);
            sum += Memory.word(group) + Memory.word(group + rowBytes - Long.BYTES);
        }
        touched += sum;
    }

    /** For a new group, one that an earlier row of the same batch added, or one whose hash half is not unique. */
    private void mergeOrAdd(long row, long hash) {
        long place = hash >>> homeShift;
        for (long entry = entry(place); entry != 0; entry = entry(place)) {
            if (((entry ^ hash) & HASH_HALF) == 0) {
                candidates[0] = groups.row((int) entry - 1);
                if (grouper.merge(row, 1, candidates, singleMiss, groups.strings()) == 0) {
                    return;
                }
            }
            place = next(place);
        }
        groups.add(row);
        Memory.putWord(index + place * Long.BYTES, (hash & HASH_HALF) | groups.size());
    }

    private void growIndex() {
        long old = index;
        long oldEnd = old + entries * Long.BYTES;
        newIndex(entries * 2);
        for (long at = old; at < oldEnd; at += Long.BYTES) {
            long entry = Memory.word(at);
            if (entry != 0) {
                link(entry);
            }
        }
        allocator.free(old);
    }

    private void newIndex(long size) {
        index = allocator.allocate(size * Long.BYTES);
        entries = size;
        homeShift = Long.numberOfLeadingZeros(size) + 1;
        Memory.zero(index, size * Long.BYTES);
    }

    private void link(long entry) {
        long place = entry >>> homeShift;
        while (entry(place) != 0) {
            place = next(place);
        }
        Memory.putWord(index + place * Long.BYTES, entry);
    }

    private long entry(long place) {
        return Memory.word(index + place * Long.BYTES);
    }

    private long next(long place) {
        return (place + 1) & (entries - 1);
    }
}
