package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest rows of each partition, or all of them. A row can end its partition. */
public final class LastRows extends WindowStage {
    // The words of a partition after its size, and that of a row.
    private static final int OLDEST = 1;
    private static final int NEWEST = 2;
    private static final int NEXT = 0;

    private static final int NO_PARTITION = -1;

    private final long mostRows;
    private final boolean keepsRows;
    private final @Nullable Lane until;
    private final KeyedRows partitions;
    private final RowPool rows;
    private int ended = NO_PARTITION;

    /**
     * Which rows a window holds.
     *
     * @param rows the most in a partition, or 0 for all
     * @param untilColumn the one that says whether a row is the last of its partition, or -1
     * @param isReplayed whether it is asked for all of its rows at each step
     */
    public record Extent(long rows, int untilColumn, boolean isReplayed) {}

    /**
     * The {@code keys} are made for the schema of the {@link #partitionOf partitions}, and not for that of the rows.
     */
    public LastRows(Schema schema, Grouper keys, Extent extent, Allocator allocator) {
        mostRows = extent.rows;
        until = extent.untilColumn < 0
                ? null
                : new Layout(schema).slot(extent.untilColumn).lane(0);
        keepsRows = mostRows > 0 || until != null || extent.isReplayed;
        partitions = new KeyedRows(partitionOf(schema), keys, NEWEST + 1, allocator);
        rows = new RowPool(schema, NEXT + 1, allocator);
    }

    /** The key columns alone. They lie where they do in a whole row, which can therefore stand for its partition. */
    public static Schema partitionOf(Schema schema) {
        return new Schema(schema.columns().subList(0, schema.keyColumns()), schema.keyColumns());
    }

    @Override
    void arrive(long row, long second) {
        if (!keepsRows) {
            report(row, 1);
            return;
        }
        partitions.sweep();
        int partition = partitions.numberOf(row);
        if (mostRows > 0 && partitions.size(partition) == mostRows) {
            removeOldest(partition);
        }
        if (report(row, 1) || mostRows > 0) {
            int number = rows.add(row);
            if (partitions.grow(partition, 1) == 1) {
                partitions.words.set(partition, OLDEST, number);
            } else {
                rows.words.set(partitions.words.link(partition, NEWEST), NEXT, number);
            }
            partitions.words.set(partition, NEWEST, number);
        }
        ended = until != null && until.read(row) != 0 ? partition : NO_PARTITION;
    }

    @Override
    boolean punctuate() {
        if (ended == NO_PARTITION) {
            return false;
        }
        while (partitions.size(ended) > 0) {
            removeOldest(ended);
        }
        ended = NO_PARTITION;
        return true;
    }

    @Override
    void replay(Changes to) {
        for (int partition = 0; partition < partitions.count(); partition++) {
            int row = partitions.words.link(partition, OLDEST);
            for (; row != RowPool.NONE; row = rows.words.link(row, NEXT)) {
                to.accept(rows.row(row), 1);
            }
        }
    }

    @Override
    boolean canReplay() {
        return keepsRows;
    }

    @Override
    List<Store> stores() {
        return List.of(partitions, rows);
    }

    private void removeOldest(int partition) {
        int oldest = partitions.words.link(partition, OLDEST);
        report(rows.row(oldest), -1);
        partitions.words.set(partition, OLDEST, rows.words.get(oldest, NEXT));
        partitions.grow(partition, -1);
        rows.remove(oldest);
    }
}
