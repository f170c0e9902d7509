package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/**
 * Keeps the slices of each group in a queue, and gives one row of keys and states for each group and window. The slices
 * for which the budget has no room are repeated for each of their windows instead, and left to the reader to merge.
 */
final class MergedSlices implements WindowContents {
    private final Allocator queueMemory;
    private final Grouper grouper;
    private final KeyedRows groups;
    private final StateQueues queues;
    private final RepeatedRows overflow;
    private final Lane time;
    private final StringArena totalStrings;
    private final RowWriter output;
    private final long timeless;
    private final int rowBytes;

    MergedSlices(Schema schema, int timeColumn, Grouper grouper, NodeContext context) {
        Layout layout = new Layout(schema);
        this.grouper = grouper;
        queueMemory = context.allocator().elastic();
        groups = new KeyedRows(schema, grouper, GroupStates.WORDS, queueMemory);
        queues = new StateQueues(schema, grouper, groups, queueMemory);
        overflow = new RepeatedRows(schema, timeColumn, context);
        time = layout.slot(timeColumn).lane(0);
        totalStrings = new StringArena(context.allocator().elastic());
        output = new RowWriter(schema, context.allocator(), batch -> {
            context.output().accept(batch);
            totalStrings.clear();
        });
        rowBytes = layout.rowBytes();
        timeless = context.allocator().allocate((long) Batch.CAPACITY * rowBytes);
    }

    @Override
    public void add(TupleBatch slices, long lastEnd) {
        if (isCramped()) {
            overflow.add(slices, lastEnd);
            return;
        }
        // The time is one of the keys, and without it the slices of a group have the same.
        Memory.copy(slices.row(0), timeless, (long) slices.size() * rowBytes);
        for (int i = 0; i < slices.size(); i++) {
            time.overwrite(timeless + (long) i * rowBytes, 0);
        }
        groups.prepare(timeless, slices.size());
        for (int i = 0; i < slices.size(); i++) {
            long row = timeless + (long) i * rowBytes;
            int group = groups.numberOf(i, row);
            queues.add(group, row, lastEnd);
            grouper.seal(groups.row(group), groups.rows().strings(), false);
        }
    }

    @Override
    public boolean isEmpty() {
        return groups.isEmpty() && overflow.isEmpty();
    }

    @Override
    public void emit(long end) {

        for (int group = 0; group < groups.count(); group++) {
            if (groups.size(group) > 0) {
                long total = output.next();
                queues.writeTotal(group, total, totalStrings);
                time.overwrite(total, end);
            }
            while (groups.size(group) > 0 && queues.oldestTag(group) <= end) {
                queues.removeOldest(group);
            }
        }
        output.flush();
        groups.sweep();
        queues.states.tidy();
        overflow.emit(end);
        giveWay();
    }

    @Override
    public void clear() {
        groups.clear();
        queues.states.clear();
        overflow.clear();
    }

    @Override
    public void copyTo(WindowContents twin) {
        MergedSlices other = (MergedSlices) twin;
        groups.copyTo(other.groups);
        queues.states.copyTo(other.queues.states);
        overflow.copyTo(other.overflow);
    }

    /** Cramped queues take no slices, so they are empty within one range. */
    @Override
    public void giveWay() {
        overflow.giveWay();
        if (groups.isEmpty() && isCramped()) {
            groups.clear();
            queues.states.clear();
        }
    }

    /** The queues cannot spill, so they leave room to spare even if all of their arrays double. */
    private boolean isCramped() {
        return !queueMemory.hasRoom(2 * queueMemory.usedBytes());
    }
}
