package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest rows of each partition, or all of them. A row can end its partition. */
public final class LastRows extends WindowStage {
    // A partition has two queues of rows: those that it has reported, and those that wait for the end of the step.
    private static final int REPORTED = KeyedRows.SIZE;
    private static final int WAITING = 3;

    // The words of a queue after its size, and that of a row.
    private static final int OLDEST = 1;
    private static final int NEWEST = 2;
    private static final int NEXT = 0;

    private static final int NO_PARTITION = -1;

    private final long mostRows;
    private final boolean keepsRows;
    private final @Nullable Lane until;
    private final KeyedRows partitions;
    private final RowPool rows;

    /** The partitions in which rows wait. Most rows of a long slide are gone before it ends, and are never reported. */
    private final Words changed;

    private final long foreseenKeys;
    private final int keyBytes;
    private final int[] foreseen = new int[Batch.CAPACITY];
    private int ended = NO_PARTITION;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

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
        partitions = new KeyedRows(partitionOf(schema), keys, WAITING + NEWEST + 1, allocator);
        rows = new RowPool(schema, NEXT + 1, allocator);
        changed = new Words(1, allocator);
        keyBytes = new Layout(partitionOf(schema)).keyBytes();
        foreseenKeys = allocator.allocate((long) Batch.CAPACITY * keyBytes);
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
        if (defers()) {
            defer(partitions.numberOf(row), row);
            return;
        }
        partitions.sweep();
        int partition = partitions.numberOf(row);
        if (mostRows > 0 && partitions.size(partition) == mostRows) {
            removeOldest(partition);
        }
        if (report(row, 1) || mostRows > 0) {
            push(partition, REPORTED, rows.add(row));
        }
        ended = until != null && until.read(row) != 0 ? partition : NO_PARTITION;
    }

    /** Looks the partitions of a batch up together, so that their cache misses overlap. */
    @Override
    void foresee(TupleBatch batch) {
        if (!defers() || keyBytes == 0) {
            return;
        }
        for (int i = 0; i < batch.size(); i++) {
            Memory.copyRow(batch.row(i), foreseenKeys + (long) i * keyBytes, keyBytes);
        }
        partitions.prepare(foreseenKeys, batch.size());
        for (int i = 0; i < batch.size(); i++) {
            foreseen[i] = partitions.numberOf(i, foreseenKeys + (long) i * keyBytes);
        }
        for (int i = 0; i < batch.size(); i++) {
            int oldest = partitions.words.link(foreseen[i], WAITING + OLDEST);
            int newest = partitions.words.link(foreseen[i], WAITING + NEWEST);
            touched += Memory.word(rows.row(oldest)) + rows.words.get(oldest, NEXT) + rows.words.get(newest, NEXT);
        }
    }

    @Override
    void endStep() {
        for (int i = 0; i < changed.rows().size(); i++) {
            int partition = changed.link(i, 0);
            while (partitions.size(partition) + partitions.words.get(partition, WAITING) > mostRows) {
                removeOldest(partition);
            }
            while (partitions.words.get(partition, WAITING) > 0) {
                int row = pop(partition, WAITING);
                report(rows.row(row), 1);
                push(partition, REPORTED, row);
            }
        }
        changed.rows().truncate(0);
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
        return List.of(partitions, rows, changed);
    }

    /** Without punctuations no partition ever empties, so their numbers stay as they are. */
    private boolean defers() {
        return mostRows > 0 && until == null;
    }

    private void defer(int partition, long row) {
        long waiting = partitions.words.get(partition, WAITING);
        if (waiting == 0) {
            changed.add();
            changed.set(changed.rows().size() - 1, 0, partition);
        } else if (waiting == mostRows) {
            rows.remove(pop(partition, WAITING));
        }
        push(partition, WAITING, rows.add(row));
    }

    private void removeOldest(int partition) {
        int oldest = pop(partition, REPORTED);
        report(rows.row(oldest), -1);
        rows.remove(oldest);
    }

    private void push(int partition, int queue, int row) {
        if (grow(partition, queue, 1) == 1) {
            partitions.words.set(partition, queue + OLDEST, row);
        } else {
            rows.words.set(partitions.words.link(partition, queue + NEWEST), NEXT, row);
        }
        partitions.words.set(partition, queue + NEWEST, row);
    }

    private int pop(int partition, int queue) {
        int oldest = partitions.words.link(partition, queue + OLDEST);
        partitions.words.set(partition, queue + OLDEST, rows.words.get(oldest, NEXT));
        rows.words.set(oldest, NEXT, RowPool.NONE);
        grow(partition, queue, -1);
        return oldest;
    }

    private long grow(int partition, int queue, long amount) {
        return queue == REPORTED
                ? partitions.grow(partition, amount)
                : partitions.words.increase(partition, queue, amount);
    }
}
