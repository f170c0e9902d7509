package io.tapscope.registry.state;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;

/**
 * Merges rows of partial aggregates by key. The groups lie densely in order of arrival, which keeps the busy ones close
 * together, under an index with linear probing. A batch goes through in passes so that its cache misses overlap.
 *
 * <p>An index entry is only 32 bits, since speed depends most on how much of the table fits in the cache. Its low bits
 * hold the group's number plus one, and those that are left over hold a tag from the hash.
 */
public final class GroupTable {
    private static final int INITIAL_ENTRIES = 4 * Batch.CAPACITY;

    private final Grouper grouper;
    private final Allocator allocator;
    private final RowStore groups;
    private final int rowBytes;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long[] hashes = new long[Batch.CAPACITY];
    private final long[] candidates = new long[Batch.CAPACITY];
    private final int[] misses = new int[Batch.CAPACITY];

    private long index;
    private long entries;
    private int homeShift;
    private int tagMask;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public GroupTable(Layout layout, Grouper grouper, Allocator allocator) {
        this.grouper = grouper;
        this.allocator = allocator;
        groups = new RowStore(layout, allocator);
        rowBytes = layout.rowBytes();
        rebuildIndex(INITIAL_ENTRIES);
    }

    /** The most that a group takes, without its strings. */
    public static long bytesPerGroup(Layout layout) {
        return layout.rowBytes() + 2L * Integer.BYTES;
    }

    /** Whoever removes groups calls {@link #reindex} before the next merge. */
    public RowStore groups() {
        return groups;
    }

    /** Merges up to a batch of adjacent rows. */
    public void merge(long rows, int count) {
        prepare(rows, count);
        mergeMisses(rows, grouper.merge(rows, count, candidates, misses, groups.strings()));
    }

    /** Readies up to a batch of adjacent rows for {@link #find}. Groups may move. */
    public void prepare(long rows, int count) {
        groups.makeRoom();
        if (2L * (groups.size() + count) > entries) {
            rebuildIndex(2 * entries);
        }
        grouper.hash(rows, count, seed, hashes);
        touchIndex(count);
        findCandidates(count);
        touchCandidates(count);
    }

    /** The group of the prepared row with this number. If it has none, the row becomes the last group and this is 0. */
    public long find(int number, long row) {
        long candidate = candidates[number];
        if (candidate != 0 && grouper.sameKey(candidate, row)) {
            return candidate;
        }
        long hash = hashes[number];
        long place = hash >>> homeShift;
        for (int entry = entry(place); entry != 0; entry = entry(place)) {
            if ((entry & tagMask) == tag(hash) && grouper.sameKey(group(entry), row)) {
                return group(entry);
            }
            place = next(place);
        }
        groups.add(row);
        Memory.putHalfWord(index + place * Integer.BYTES, tag(hash) | groups.size());
        return 0;
    }

    /** Removes the groups whose numbers fail a test. */
    public void retain(IntPredicate wanted) {
        int formerSize = groups.size();
        groups.retain(wanted);
        if (groups.size() < formerSize) {
            reindex(formerSize);
        }
    }

    /** Empties the table and gives its memory back. Groups that have objects must be {@link #seal sealed} first. */
    public void clear() {
        groups.clear();
        rebuildIndex(INITIAL_ENTRIES);
    }

    /** What a merge of so many rows may add to the arrays. */
    public long growthBytes(int count) {
        return groups.growthBytes() + (2L * (groups.size() + count) > entries ? entries * Integer.BYTES : 0);
    }

    /** Seals every group; see {@link Grouper#seal}. */
    public void seal(boolean finished) {
        for (int i = 0; grouper.hasObjects() && i < groups.size(); i++) {
            grouper.seal(groups.row(i), groups.strings(), finished);
        }
    }

    /** What the groups hold outside their rows. */
    public long extraBytes() {
        return groups.strings().usedBytes() + grouper.objectBytes();
    }

    /** Rebuilds the index after groups were removed, from a table that held {@code formerSize}. */
    public void reindex(int formerSize) {
        // Clearing costs the index's size, so one flood must not tax every quiet window after it.
        rebuildIndex(
                entries > 16L * formerSize
                        ? Math.max(INITIAL_ENTRIES, 4L * Integer.highestOneBit(formerSize))
                        : entries);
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
            long place = hashes[i] >>> homeShift;
            int tag = tag(hashes[i]);
            int entry = entry(place);
            while ((entry & tagMask) != tag && entry != 0) {
                place = next(place);
                entry = entry(place);
            }
            candidates[i] = group(entry) & (-Integer.toUnsignedLong(entry) >> 63);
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

    /** For new groups, those that an earlier row of the same batch added, and those whose tag is not unique. */
    private void mergeMisses(long rows, int count) {
        for (int i = 0; i < count; i++) {
            long row = rows + (long) misses[i] * rowBytes;
            candidates[misses[i]] = 0;
            long group = find(misses[i], row);
            if (group != 0) {
                grouper.combine(group, row, groups.strings());
            }
        }
    }

    private void rebuildIndex(long size) {
        if (size != entries) {
            if (index != 0) {
                allocator.free(index);
            }
            index = allocator.allocate(size * Integer.BYTES);
            entries = size;
            homeShift = Long.numberOfLeadingZeros(size) + 1;
            tagMask = (int) -size;
        }
        Memory.zero(index, size * Integer.BYTES);
        for (int first = 0; first < groups.size(); first += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, groups.size() - first);
            grouper.hash(groups.row(first), count, seed, hashes);
            touchIndex(count);
            link(first, count);
        }
    }

    private void link(int firstGroup, int count) {
        for (int i = 0; i < count; i++) {
            long place = hashes[i] >>> homeShift;
            while (entry(place) != 0) {
                place = next(place);
            }
            Memory.putHalfWord(index + place * Integer.BYTES, tag(hashes[i]) | (firstGroup + i + 1));
        }
    }

    private int tag(long hash) {
        return (int) hash & tagMask;
    }

    private long group(int entry) {
        return groups.row((entry & ~tagMask) - 1);
    }

    private int entry(long place) {
        return Memory.halfWord(index + place * Integer.BYTES);
    }

    private long next(long place) {
        return (place + 1) & (entries - 1);
    }
}
