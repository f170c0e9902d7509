package io.tapscope.highlevel.join;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.spill.ExternalSort;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;

/**
 * Matches the left rows of one release while right rows are on disk. It sorts them by hash, so that finding their
 * candidates reads each block at most once, and sorts the pairs back into the order of the left rows. A row with many
 * candidates is not paired, which could fill the disk, but searches for itself when its turn comes.
 */
final class SpilledMatcher implements AutoCloseable {
    private static final int MOST_PAIRS_PER_ROW = 16;
    private static final int MOST_CURRENT_STRING_BYTES = 16 << 10;

    /** Follows a row: the number of its left row, and in the low bits what it stands for. */
    private static final Schema TAG = new Schema(List.of(new Column("tag", Type.INT, false, 64, Ordering.NONE)), 0);

    private static final int KIND_BITS = 2;
    private static final long ALONE = 0;
    private static final long PAIR = 1;
    private static final long CROWDED = 2;

    private final Matcher matcher;
    private final RightRows resident;
    private final Allocator allocator;
    private final ExternalSort byHash;
    private final ExternalSort byArrival;
    private final DiskSearch disk;
    private final DiskSearch.Visitor offerer;
    private final DiskSearch.Visitor collector = this::collect;
    private final RowStore candidates;

    /** The left rows that the matcher's output may still point into. */
    private final RowStore current;

    private final int leftBytes;
    private final int pairBytes;
    private final long scratch;
    private long added;
    private long currentNumber = -1;

    SpilledMatcher(JoinCode code, Matcher matcher, RightRows resident, RightRuns spilled, Allocator parent) {
        Schema left = code.left().schema();
        Schema pair = left.followedBy(code.right().schema());
        this.matcher = matcher;
        this.resident = resident;
        allocator = parent.elastic();
        byHash = new ExternalSort(left.followedBy(TAG), code.left().byHash(), spilled.file, allocator);
        byArrival = new ExternalSort(
                pair.followedBy(TAG), List.of(new SortKey(pair.size(), false, false)), spilled.file, allocator);
        disk = new DiskSearch(code, spilled, allocator);
        candidates = new RowStore(new Layout(code.right().schema()), allocator);
        current = new RowStore(new Layout(left), allocator);
        leftBytes = current.layout().rowBytes();
        pairBytes = leftBytes + candidates.layout().rowBytes();
        scratch = allocator.allocate(pairBytes + Long.BYTES);
        offerer = new DiskSearch.Visitor() {
            @Override
            public boolean visit(long row) {
                return matcher.offer(row);
            }

            @Override
            public void letGo() {
                matcher.letGoOfRightRows();
            }
        };
    }

    void add(long left) {
        Memory.copyRow(left, scratch, leftBytes);
        Memory.putWord(scratch + leftBytes, added++ << KIND_BITS);
        byHash.add(scratch);
    }

    /** Matches the rows that have been added. */
    void finish() {
        byHash.drain(lefts -> {
            for (int i = 0; i < lefts.size(); i++) {
                pairUp(lefts.row(i));
            }
        });
        byArrival.drain(pairs -> {
            for (int i = 0; i < pairs.size(); i++) {
                match(pairs.row(i));
            }
            matcher.letGoOfRightRows();
        });
        endCurrent();
        matcher.flush();
    }

    @Override
    public void close() {
        allocator.close();
    }

    private void pairUp(long left) {
        long tag = Memory.word(left + leftBytes);
        candidates.truncate(0);
        boolean crowded = !matcher.isHopeless(left) && !disk.search(left, collector);
        Memory.copyRow(left, scratch, leftBytes);
        if (crowded || candidates.size() == 0) {
            Memory.zeroRow(scratch + leftBytes, pairBytes - leftBytes);
            addPair(tag | (crowded ? CROWDED : ALONE));
            return;
        }
        for (int i = 0; i < candidates.size(); i++) {
            Memory.copyRow(candidates.row(i), scratch + leftBytes, pairBytes - leftBytes);
            addPair(tag | PAIR);
        }
    }

    private boolean collect(long right) {
        candidates.add(right);
        return candidates.size() <= MOST_PAIRS_PER_ROW;
    }

    private void addPair(long tag) {
        Memory.putWord(scratch + pairBytes, tag);
        byArrival.add(scratch);
    }

    private void match(long pair) {
        long tag = Memory.word(pair + pairBytes);
        long kind = tag & ((1 << KIND_BITS) - 1);
        if (tag >>> KIND_BITS != currentNumber) {
            endCurrent();
            begin(pair);
            currentNumber = tag >>> KIND_BITS;
        }
        if (kind == PAIR) {
            matcher.offer(pair + leftBytes);
        } else if (kind == CROWDED) {
            disk.search(pair, offerer);
        }
    }

    private void begin(long left) {
        if (current.size() == Batch.CAPACITY || current.strings().usedBytes() > MOST_CURRENT_STRING_BYTES) {
            matcher.flush();
            current.truncate(0);
        }
        current.add(left);
        matcher.begin(current.row(current.size() - 1));
    }

    private void endCurrent() {
        if (currentNumber >= 0) {
            matcher.search(resident);
            matcher.end();
        }
    }
}
