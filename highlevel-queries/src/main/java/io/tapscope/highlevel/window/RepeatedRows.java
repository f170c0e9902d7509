package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.Allowance;
import io.tapscope.registry.spill.BlockBuffer;
import io.tapscope.registry.spill.Gatherer;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.spill.Tape;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Keeps rows as they are, and repeats them for each of their windows, in the order in which they came. When the budget
 * has no room, they are written to the disk once, and read for each window.
 */
final class RepeatedRows implements WindowContents {
    private final Layout layout;
    private final Allocator allocator;
    private final SpillFile file;
    private final BlockBuffer buffer;
    private final Allowance allowance;
    private final RowWriter output;

    /** While a row is in here, this is the end of its last window. */
    private final Lane time;

    private final Deque<Spilled> older = new ArrayDeque<>();
    private final RowStore newest;
    private long latestEnd;

    /** No row of the tape is in a window that ends after {@code lastEnd}. */
    private record Spilled(Tape tape, long lastEnd) {}

    RepeatedRows(Schema schema, int timeColumn, NodeContext context) {
        layout = new Layout(schema);
        allocator = context.allocator().elastic();
        file = new SpillFile(context);
        buffer = new BlockBuffer(layout, context.allocator().elastic());
        newest = new RowStore(layout, allocator);
        allowance = new Allowance(layout, allocator);
        time = layout.slot(timeColumn).lane(0);
        output = new RowWriter(schema, context.allocator(), context.output()::accept);
    }

    @Override
    public void add(TupleBatch batch, long lastEnd) {
        keep(batch);
        for (int i = newest.size() - batch.size(); i < newest.size(); i++) {
            time.overwrite(newest.row(i), lastEnd);
        }
        latestEnd = Math.max(latestEnd, lastEnd);
    }

    @Override
    public boolean isEmpty() {
        return newest.size() == 0 && older.isEmpty();
    }

    @Override
    public void emit(long end) {
        forEachBatch(batch -> {
            for (int i = 0; i < batch.size(); i++) {
                if (time.read(batch.row(i)) >= end) {
                    long row = output.next();
                    Memory.copyRow(batch.row(i), row, layout.rowBytes());
                    time.overwrite(row, end);
                }
            }
            output.flush();
        });
        while (!older.isEmpty() && older.element().lastEnd <= end) {
            Tape tape = older.remove().tape;
            tape.freeBefore(tape.blocks());
        }
        newest.retain(number -> time.read(newest.row(number)) > end);
        latestEnd = isEmpty() ? 0 : latestEnd;
    }

    @Override
    public void clear() {
        older.forEach(spilled -> spilled.tape.freeBefore(spilled.tape.blocks()));
        older.clear();
        newest.clear();
        latestEnd = 0;
    }

    @Override
    public void giveWay() {
        spillIfCramped(0);
    }

    @Override
    public void copyTo(WindowContents twin) {
        RepeatedRows other = (RepeatedRows) twin;
        other.latestEnd = latestEnd;
        forEachBatch(other::keep);
    }

    private void keep(TupleBatch batch) {
        spillIfCramped(newest.growthBytes());
        newest.addAll(batch);
    }

    private void forEachBatch(Consumer<TupleBatch> action) {
        for (Spilled spilled : older) {
            for (int block = 0; block < spilled.tape.blocks(); block++) {
                action.accept(spilled.tape.read(block, buffer));
            }
        }
        newest.forEachBatch(action);
    }

    private void spillIfCramped(long growthBytes) {
        if (!allowance.isExceededBy(growthBytes)) {
            return;
        }
        if (newest.size() > 0) {
            Tape tape = new Tape(file);
            older.add(new Spilled(tape, latestEnd));
            try (Allocator scratch = allocator.elastic()) {
                Gatherer blocks = new Gatherer(layout, Reducer.NONE, false, scratch, rows -> tape.append(rows, buffer));
                for (int i = 0; i < newest.size(); i++) {
                    blocks.add(newest.row(i));
                }
                blocks.finish();
            }
        }
        newest.clear();
    }
}
