package io.tapscope.highlevel.join;

import io.tapscope.registry.spill.BlockBuffer;
import io.tapscope.registry.spill.SortedRun;
import io.tapscope.registry.spill.Tape;
import io.tapscope.registry.spill.Zones;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/**
 * Searches one run of right rows, and reads only the blocks whose zones allow a match. It keeps a mark before which no
 * row is wanted, so that searches in the order of hash and time go through the run once.
 */
final class RunSearch {
    private final Tape tape;
    private final BlockBuffer buffer;
    private final Wanted wanted;
    private final boolean sorted;
    private final @Nullable Zones hashes;
    private final @Nullable Zones untils;
    private final @Nullable Zones sinces;
    private @Nullable TupleBatch rows;
    private int loaded;

    // The mark, and the search that left it.
    private int markedBlock;
    private int markedPlace;
    private long markedHash;
    private long markedSince;

    /** Each search is for what is {@code wanted} at that time. */
    RunSearch(SortedRun run, RightRuns all, JoinCode.Side side, Wanted wanted, BlockBuffer buffer) {
        this.buffer = buffer;
        this.wanted = wanted;
        sorted = side.sorted();
        tape = run.tape();
        hashes = all.zones(run, side.hash());
        untils = all.zones(run, side.until());
        sinces = all.zones(run, side.since());
    }

    /** Shows the wanted rows, oldest first, and says whether the visitor took them all. */
    boolean search(DiskSearch.Visitor visitor) {
        if ((untils != null && isTooNew(untils.leastFrom(0))) || (sinces != null && isTooOld(sinces.greatest()))) {
            return true;
        }
        moveMark();
        for (int block = markedBlock;
                block < tape.blocks() && (hashes == null || !isBelow(wanted.hash, hashes.least(block)));
                block++) {
            if (untils != null && isTooNew(untils.least(block))) {
                if (sorted && (hashes == null || hashes.least(block) == wanted.hash)) {
                    break;
                }
            } else if ((sinces == null || !isTooOld(sinces.greatest(block))) && !search(block, visitor)) {
                return false;
            }
        }
        return true;
    }

    private void moveMark() {
        boolean holds =
                wanted.hash == markedHash ? !isBelow(wanted.since, markedSince) : isBelow(markedHash, wanted.hash);
        markedHash = wanted.hash;
        markedSince = wanted.since;
        if (!holds || (markedBlock < tape.blocks() && endsBeforeHash(markedBlock))) {
            markedBlock = firstBlockOfHash();
            markedPlace = 0;
        }
        // The mark must not pass rows of a later hash, which the next search may want.
        while (markedBlock < tape.blocks()
                && sinces != null
                && isTooOld(sinces.greatest(markedBlock))
                && (hashes == null || hashes.greatest(markedBlock) == wanted.hash)) {
            markedBlock++;
            markedPlace = 0;
        }
    }

    private int firstBlockOfHash() {
        int low = 0;
        for (int high = tape.blocks(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (endsBeforeHash(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean search(int number, DiskSearch.Visitor visitor) {
        TupleBatch block = load(number, visitor);
        while (number == markedBlock && markedPlace < block.size() && isPassed(block.row(markedPlace))) {
            markedPlace++;
        }
        for (int i = number == markedBlock ? markedPlace : 0; i < block.size(); i++) {
            long row = block.row(i);
            boolean tooNew = isTooNew(wanted.untilOf(row));
            if (wanted.hashOf(row) != wanted.hash || (tooNew && sorted)) {
                break;
            }
            if (!tooNew && !isTooOld(wanted.sinceOf(row)) && !visitor.visit(row)) {
                return false;
            }
        }
        return true;
    }

    private TupleBatch load(int block, DiskSearch.Visitor visitor) {
        if (rows == null || block != loaded) {
            visitor.letGo();
            rows = tape.read(block, buffer);
            loaded = block;
        }
        return rows;
    }

    private boolean isPassed(long row) {
        long hash = wanted.hashOf(row);
        return hash == wanted.hash ? isTooOld(wanted.sinceOf(row)) : isBelow(hash, wanted.hash);
    }

    private boolean endsBeforeHash(int block) {
        return hashes != null && isBelow(hashes.greatest(block), wanted.hash);
    }

    private boolean isTooNew(long until) {
        return isBelow(wanted.until, until);
    }

    private boolean isTooOld(long since) {
        return isBelow(since, wanted.since);
    }

    private static boolean isBelow(long rank, long other) {
        return Long.compareUnsigned(rank, other) < 0;
    }
}
