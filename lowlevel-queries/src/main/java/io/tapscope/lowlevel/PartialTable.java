package io.tapscope.lowlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/**
 * A low-level table, which is emptied upwards when it is full. Its limit follows its evictions: it grows while rows
 * find their groups often enough, and under a flood of new keys it shrinks until it fits in the processor's cache.
 */
public final class PartialTable {
    private static final int FEWEST_SLOTS = 1 << 14;

    /** A table in which fewer rows find their group saves less than its cache misses cost. */
    private static final double LEAST_HIT_RATE = 0.25;

    private final GroupTable table;
    private final TupleBatch flushed;
    private final Runnable evict;
    private final int maxGroups;
    private final Layout layout;
    private final Allocator allocator;
    private final long maxBytes;
    private final long firstBudgetBytes;
    private long budgetBytes;
    private long mostSlots;
    private long maxStringBytes;
    private long slots;
    private long mergedRows;

    /**
     * The table stays within {@code maxBytes}, apart from one batch, and shrinks in proportion if its budget does.
     *
     * @param evict is called when it is full, and must {@link #flush} it
     */
    public PartialTable(
            Schema schema, Grouper grouper, int maxGroups, long maxBytes, Allocator allocator, Runnable evict) {
        layout = new Layout(schema);
        this.allocator = allocator;
        this.maxBytes = maxBytes;
        this.evict = evict;
        this.maxGroups = maxGroups;
        table = new GroupTable(layout, grouper, allocator);
        flushed = new TupleBatch(layout);
        firstBudgetBytes = allocator.limitBytes();
        fitBudget();
    }

    public int size() {
        return table.groups().size();
    }

    /** It evicts before these rows or not at all, so they leave together. */
    public void merge(TupleBatch rows) {
        if (allocator.limitBytes() != budgetBytes) {
            evict.run();
            table.clear();
            fitBudget();
        } else if (size() + rows.size() > maxGroups || table.extraBytes() > maxStringBytes) {
            evict.run();
        } else if (size() + rows.size() + Batch.CAPACITY > slots) {
            resize();
        }
        table.merge(rows.row(0), rows.size());
        mergedRows += rows.size();
    }

    /** Gives all groups to a reader, which may change their states, and removes them. */
    public void flush(Consumer<TupleBatch> reader) {
        int size = size();
        table.seal(false);
        for (int first = 0; first < size; first += Batch.CAPACITY) {
            reader.accept(flushed.wrap(table.groups().row(first), Math.min(Batch.CAPACITY, size - first)));
        }
        if (size > 0) {
            table.groups().truncate(0);
            table.reindex(size);
        }
        mergedRows = 0;
    }

    private void fitBudget() {
        budgetBytes = allocator.limitBytes();
        long bytes = (long) (maxBytes * Math.min(1, (double) budgetBytes / firstBudgetBytes));
        maxStringBytes = layout.hasStrings() ? bytes / 2 : 0;
        mostSlots = Math.max(
                2 * Batch.CAPACITY, Long.highestOneBit((bytes - maxStringBytes) / GroupTable.bytesPerGroup(layout)));
        slots = Math.min(mostSlots, FEWEST_SLOTS);
    }

    /** Among keys that are equally likely, the hit rate grows in proportion to the table. */
    private void resize() {
        double hitRate = 1 - (double) size() / mergedRows;
        boolean pays = hitRate * mostSlots / slots >= LEAST_HIT_RATE;
        if (pays && slots < mostSlots) {
            slots *= 2;
            return;
        }
        evict.run();
        if (!pays && slots > FEWEST_SLOTS) {
            slots = Math.max(FEWEST_SLOTS, slots / 4);
            table.clear();
        }
    }
}
