package io.tapscope.highlevel.join;

import io.tapscope.registry.spill.BlockBuffer;
import io.tapscope.registry.spill.SortedRun;
import io.tapscope.registry.spill.Tape;
import io.tapscope.registry.spill.Zones;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** Finds the right rows of a key in one run. It reads only the blocks whose zones allow a match, and keeps the last. */
final class RunSearch {
    private final Tape tape;
    private final BlockBuffer buffer;
    private final Wanted wanted;
    private final @Nullable Zones hashes;
    private final @Nullable Zones untils;
    private final @Nullable Zones sinces;
    private @Nullable TupleBatch rows;
    private int loaded;

    /** Is shown the rows that were found. */
    interface Visitor {
        /** Says whether it wants more. */
        boolean visit(long row);

        /** The rows that it was shown are about to be overwritten. */
        default void letGo() {}
    }

    /** Each search is for what is {@code wanted} at that time. */
    RunSearch(SortedRun run, RightRuns all, JoinCode.Side side, Wanted wanted, BlockBuffer buffer) {
        this.buffer = buffer;
        this.wanted = wanted;
        tape = run.tape();
        hashes = all.zones(run, side.hash());
        untils = all.zones(run, side.until());
        sinces = all.zones(run, side.since());
    }

    /** Shows the wanted rows, oldest first, and says whether the visitor took them all. */
    boolean search(Visitor visitor) {
        if (!wanted.overlaps(untils == null ? 0 : untils.leastFrom(0), sinces == null ? -1 : sinces.greatest())) {
            return true;
        }
        for (int block = firstBlock();
                block < tape.blocks() && (hashes == null || !wanted.isBefore(hashes.least(block)));
                block++) {
            boolean overlaps = wanted.overlaps(
                    untils == null ? 0 : untils.least(block), sinces == null ? -1 : sinces.greatest(block));
            if (overlaps && !search(load(block, visitor), visitor)) {
                return false;
            }
        }
        return true;
    }

    private int firstBlock() {
        int low = 0;
        for (int high = tape.blocks(); hashes != null && low < high; ) {
            int middle = (low + high) >>> 1;
            if (wanted.isAfter(hashes.greatest(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private TupleBatch load(int block, Visitor visitor) {
        if (rows == null || block != loaded) {
            visitor.letGo();
            rows = tape.read(block, buffer);
            loaded = block;
        }
        return rows;
    }

    private boolean search(TupleBatch block, Visitor visitor) {
        int low = 0;
        for (int high = block.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (wanted.isAfter(wanted.hashOfRight(block.row(middle)))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (int i = low; i < block.size() && !wanted.isBefore(wanted.hashOfRight(block.row(i))); i++) {
            if (wanted.isInBounds(block.row(i)) && !visitor.visit(block.row(i))) {
                return false;
            }
        }
        return true;
    }
}
