package io.tapscope.registry.spill;

import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import org.agrona.collections.LongArrayList;

/**
 * The least and the greatest unsigned {@link RowOrder.Part#rank rank} that one column has in each block of a tape, by
 * which a reader skips blocks. NULL has the greatest rank.
 */
public final class Zones {
    private final Slot slot;
    private final RowOrder.Part part;
    private final LongArrayList least = new LongArrayList();
    private final LongArrayList greatest = new LongArrayList();
    private long leastOfAll = -1;
    private long greatestOfAll;
    private boolean ascending = true;

    Zones(Layout layout, SortKey column) {
        slot = layout.slot(column.column());
        part = RowOrder.Part.of(slot, 0, column.descending());
    }

    public long least(int block) {
        return least.getLong(block);
    }

    public long greatest(int block) {
        return greatest.getLong(block);
    }

    public long greatest() {
        return greatestOfAll;
    }

    /** No row of this block or a later one has a lower rank. */
    public long leastFrom(int block) {
        return ascending ? least(block) : leastOfAll;
    }

    /** Gives the column of a row the value that has this rank. */
    public void write(long rank, long row) {
        slot.set(row, part.valueOf(rank));
    }

    /** Whether no row has a lower rank than one before it. */
    boolean isAscending() {
        return ascending;
    }

    void note(TupleBatch block) {
        long low = -1;
        long high = 0;
        for (int i = 0; i < block.size(); i++) {
            long rank = slot.isNull(block.row(i)) ? -1 : part.rank(block.row(i));
            ascending &= Long.compareUnsigned(rank, greatestOfAll) >= 0;
            low = Long.compareUnsigned(rank, low) < 0 ? rank : low;
            high = Long.compareUnsigned(rank, high) > 0 ? rank : high;
            greatestOfAll = Long.compareUnsigned(rank, greatestOfAll) > 0 ? rank : greatestOfAll;
        }
        leastOfAll = Long.compareUnsigned(low, leastOfAll) < 0 ? low : leastOfAll;
        least.addLong(low);
        greatest.addLong(high);
    }
}
