package io.tapscope.highlevel.join;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.spill.Allowance;
import io.tapscope.registry.spill.BlockBuffer;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import java.util.BitSet;
import java.util.List;

/**
 * Matches left rows while right rows are on disk, for one release. It gathers as many left rows as fit, fetches their
 * partners in the order of the hashes, which reads each block at most once, and then matches them in their own order. A
 * key whose partners are too many to fetch is searched on disk for each of its left rows.
 */
final class SpilledMatcher implements AutoCloseable {
    /** For each left row, a key may fetch about a block of partners. For more, searching costs little extra. */
    private static final int MOST_FETCHED_PER_ROW = Batch.CAPACITY;

    private final JoinCode code;
    private final Matcher matcher;
    private final RightRows resident;
    private final RightRuns spilled;
    private final Allocator allocator;
    private final RowStore lefts;
    private final RowSorter byHash;
    private final RightRows fetched;
    private final Wanted wanted;
    private final Allowance allowance;
    private final BitSet notFetched = new BitSet();
    private final RunSearch.Visitor fetcher = this::fetch;
    private final RunSearch.Visitor offerer;
    private RunSearch[] searches = {};
    private int mostLefts = Integer.MAX_VALUE;
    private long mostFetched;
    private boolean ranOut;

    SpilledMatcher(JoinCode code, Matcher matcher, RightRows resident, RightRuns spilled, Allocator parent) {
        Layout left = new Layout(code.left().schema());
        int hash = code.left().hash();
        this.code = code;
        this.matcher = matcher;
        this.resident = resident;
        this.spilled = spilled;
        allocator = parent.elastic();
        lefts = new RowStore(left, allocator);
        byHash = new RowSorter(
                lefts,
                new RowOrder(left, hash == JoinCode.ABSENT ? List.of() : List.of(new SortKey(hash, false, false))),
                allocator);
        fetched = new RightRows(code.right(), allocator);
        wanted = new Wanted(code);
        allowance = new Allowance(left, allocator);
        offerer = new RunSearch.Visitor() {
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
        if (lefts.size() % Batch.CAPACITY == 0) {
            if (lefts.size() > 0 && isFull()) {
                // Each round reads the runs again, so rounds need the memory more than the resident rows do.
                spilled.spill();
            }
            if (lefts.size() >= mostLefts || (lefts.size() > 0 && isFull())) {
                flush();
            }
            lefts.makeRoom();
        }
        lefts.add(left);
    }

    /** Matches the rows that have been added. */
    void flush() {
        try (Allocator buffers = allocator.elastic()) {
            Layout right = fetched.queue.rows().layout();
            searches = spilled.runs.runs().stream()
                    .map(run -> new RunSearch(run, spilled, code.right(), wanted, new BlockBuffer(right, buffers)))
                    .toArray(RunSearch[]::new);
            fetchAll();
            resident.link();
            for (int i = 0; i < lefts.size(); i++) {
                match(lefts.row(i), !notFetched.get(i));
            }
            matcher.flush();
        }
        mostLefts = ranOut ? Math.max(1, lefts.size() / 2) : (int) Math.min(Integer.MAX_VALUE, 2L * mostLefts);
        lefts.clear();
        fetched.free();
    }

    @Override
    public void close() {
        allocator.close();
    }

    /** As much room again is left for their partners. */
    private boolean isFull() {
        return allowance.isExceededBy(allocator.usedBytes() + lefts.growthBytes() + byHash.growthBytes());
    }

    private void fetchAll() {
        notFetched.clear();
        ranOut = false;
        byHash.clear();
        for (int i = 0; i < lefts.size(); i++) {
            if (!matcher.isHopeless(lefts.row(i))) {
                byHash.add(i);
            }
        }
        byHash.sort();
        for (int from = 0, to; from < byHash.size(); from = to) {
            wanted.reset(lefts.row(byHash.at(from)));
            to = from + 1;
            while (to < byHash.size() && wanted.include(lefts.row(byHash.at(to)))) {
                to++;
            }
            int before = fetched.queue.end();
            mostFetched = before + (long) MOST_FETCHED_PER_ROW * (to - from);
            if (!search(fetcher)) {
                fetched.queue.rows().truncate(before);
                for (int i = from; i < to; i++) {
                    notFetched.set(byHash.at(i));
                }
            }
        }
        byHash.free();
        fetched.link();
    }

    private boolean fetch(long right) {
        RowStore rows = fetched.queue.rows();
        if (rows.size() >= mostFetched) {
            return false;
        }
        if (allowance.isExceededBy(fetched.growthBytes())) {
            ranOut = true;
            return false;
        }
        rows.makeRoom();
        rows.add(right);
        return true;
    }

    private void match(long left, boolean wasFetched) {
        matcher.begin(left);
        if (wasFetched) {
            matcher.search(fetched);
        } else {
            wanted.reset(left);
            search(offerer);
        }
        matcher.search(resident);
        matcher.end();
    }

    private boolean search(RunSearch.Visitor visitor) {
        for (RunSearch run : searches) {
            if (!run.search(visitor)) {
                return false;
            }
        }
        return true;
    }
}
