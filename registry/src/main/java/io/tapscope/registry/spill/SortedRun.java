package io.tapscope.registry.spill;

import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;
import java.util.function.Consumer;

/** Sorted rows on disk, which are written once and then taken from the front. At rest, it holds no buffer. */
public final class SortedRun {
    /** How many merges its rows have been through. */
    final int level;

    private final Tape tape;
    private final List<Zones> zones;

    /** The first row that has not been taken. */
    private int block;

    private int place;

    SortedRun(SpillFile file, Layout layout, List<SortKey> zoned, int level) {
        this.level = level;
        tape = new Tape(file);
        zones = zoned.stream().map(column -> new Zones(layout, column)).toList();
    }

    public Tape tape() {
        return tape;
    }

    /** In the order in which their columns were named. */
    public List<Zones> zones() {
        return zones;
    }

    void append(TupleBatch rows, BlockBuffer buffer) {
        tape.append(rows, buffer);
        for (int i = 0; i < zones.size(); i++) {
            zones.get(i).note(rows);
        }
    }

    boolean isEmpty() {
        return block == tape.blocks();
    }

    long bytes() {
        return tape.bytesFrom(block);
    }

    /** Whether the rows that are below a bound in any zoned column come first. */
    boolean closesFromFront() {
        return zones.stream().allMatch(Zones::isAscending);
    }

    /** Gives the zoned columns of a row values that no row of this run is below. */
    void writeEarliest(long row) {
        for (Zones column : zones) {
            column.write(column.leastFrom(block), row);
        }
    }

    /** Reads the block that has the first row, which is at {@link #place}. */
    TupleBatch readFront(BlockBuffer buffer) {
        return tape.read(block, buffer);
    }

    int place() {
        return place;
    }

    /** Takes the first row, which lies in a block of so many, and says whether that block has another. */
    boolean advance(int blockRows) {
        if (++place < blockRows) {
            return true;
        }
        place = 0;
        tape.freeBefore(++block);
        return false;
    }

    /** Shows the rows without taking them. */
    void forEachBatch(BlockBuffer buffer, Consumer<TupleBatch> action) {
        for (int next = block; next < tape.blocks(); next++) {
            TupleBatch rows = tape.read(next, buffer);
            int first = next == block ? place : 0;
            action.accept(rows.wrap(rows.row(first), rows.size() - first));
        }
    }

    void free() {
        block = tape.blocks();
        tape.freeBefore(block);
    }
}
