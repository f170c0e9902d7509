package io.tapscope.highlevel.join;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.spill.BlockBuffer;
import io.tapscope.registry.tuple.Layout;

/** Finds the spilled right rows that have the hash of a left row and lie within its bounds. */
final class DiskSearch {
    private final Wanted wanted;
    private final RunSearch[] runs;

    /** Is shown the rows that were found. */
    interface Visitor {
        /** Says whether it wants more. */
        boolean visit(long row);

        /** The rows that it was shown are about to be overwritten. */
        default void letGo() {}
    }

    /** It holds a block of each run, and is good until the runs change. */
    DiskSearch(JoinCode code, RightRuns spilled, Allocator allocator) {
        Layout right = new Layout(code.right().schema());
        wanted = new Wanted(code);
        runs = spilled.runs.runs().stream()
                .map(run -> new RunSearch(run, spilled, code.right(), wanted, new BlockBuffer(right, allocator)))
                .toArray(RunSearch[]::new);
    }

    /** Shows them oldest first, and says whether the visitor took them all. */
    boolean search(long left, Visitor visitor) {
        wanted.set(left);
        for (RunSearch run : runs) {
            if (!run.search(visitor)) {
                return false;
            }
        }
        return true;
    }
}
