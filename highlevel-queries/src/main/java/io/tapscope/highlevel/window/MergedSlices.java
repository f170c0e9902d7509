package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Keeps the slices of each group in a queue, and gives one row of keys and states for each group and window. */
final class MergedSlices implements WindowContents {
    private final KeyedRows groups;
private final StateQueues queues;
    private final Lane time;
    private final StringArena totalStrings;
    private final RowWriter output;
    private final long timeless;
    private final int rowBytes;

    MergedSlices(Schema schema, int timeColumn, Grouper grouper, NodeContext context) {
        Layout layout = new Layout(schema);
        groups = new KeyedRows(schema, grouper, GroupStates.WORDS, context.allocator());
queues = new StateQueues(schema, grouper, groups, context.allocator());
        time = layout.slot(timeColumn).lane(0);
        totalStrings = new StringArena(context.allocator());
        output = new RowWriter(schema, context.allocator(), batch -> {
            context.output().accept(batch);
            totalStrings.clear();
        });
        rowBytes = layout.rowBytes();
        timeless = context.allocator().allocate((long) Batch.CAPACITY * rowBytes);
    }

    @Override
    public void add(TupleBatch slices, long lastEnd) {
        // The time is one of the keys, and without it the slices of a group have the same.
        Memory.copy(slices.row(0), timeless, (long) slices.size() * rowBytes);
        for (int i = 0; i < slices.size(); i++) {
            time.overwrite(timeless + (long) i * rowBytes, 0);
        }
        groups.prepare(timeless, slices.size());
        for (int i = 0; i < slices.size(); i++) {
            long row = timeless + (long) i * rowBytes;
            queues.add(groups.numberOf(i, row), row, lastEnd);
        }
    }

    @Override
    public boolean isEmpty() {
        return groups.isEmpty();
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
    }

    @Override
    public void copyTo(WindowContents twin) {
        MergedSlices other = (MergedSlices) twin;
        groups.copyTo(other.groups);
        queues.states.copyTo(other.queues.states);
    }

    @Override
    public void free() {}
}
