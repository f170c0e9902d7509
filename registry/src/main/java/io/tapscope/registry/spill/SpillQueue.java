package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Rows that leave in the order in which they came. When the budget has no room, the oldest wait on disk. */
public final class SpillQueue {
    private final Layout layout;
    private final SpillFile file;
    private final Allocator allocator;
    private final RowQueue newest;
    private final Allowance allowance;
    private final Queue<Tape> tapes = new ArrayDeque<>();
    private final BlockBuffer buffer;

    /** The block of the first tape that has the oldest row, if it has been read. */
    private @Nullable TupleBatch front;

    private int block;
    private int place;

    public SpillQueue(Layout layout, SpillFile file, Allocator parent) {
        this.layout = layout;
        this.file = file;
        allocator = parent.elastic();
        newest = new RowQueue(layout, allocator);
        allowance = new Allowance(layout, allocator);
        buffer = new BlockBuffer(layout, parent.elastic());
    }

    public void add(TupleBatch batch) {
        spillIfCramped(newest.rows().growthBytes());
        newest.add(batch);
    }

    public boolean isEmpty() {
        return tapes.isEmpty() && newest.isEmpty();
    }

    /** The row holds until the queue next changes. */
    public long oldest() {
        return tapes.isEmpty() ? newest.oldest() : front().row(place);
    }

    public void removeOldest() {
        if (tapes.isEmpty()) {
            newest.remove();
            newest.compact(0);
        } else if (++place == front().size()) {
            leaveBlock();
        }
    }

    /** Gives memory back if the budget is short of it. */
    public void giveWay() {
        spillIfCramped(0);
    }

    /**
     * Removes rows up to the first that is not ready, and returns their number. A row that {@code taker} was given
     * holds until {@code done} has run, which it does at the end and may do before.
     */
    public long removeWhile(LongPredicate ready, LongConsumer taker, Runnable done) {
        long removed = 0;
        for (; !tapes.isEmpty() && ready.test(front().row(place)); removed++) {
            taker.accept(front().row(place));
            if (++place == front().size()) {
                done.run();
                leaveBlock();
            }
        }
        for (; tapes.isEmpty() && !newest.isEmpty() && ready.test(newest.oldest()); removed++) {
            taker.accept(newest.remove());
        }
        done.run();
        newest.compact(0);
        giveWay();
        return removed;
    }

    /** Shows the rows, oldest first, and keeps them. */
    public void forEachBatch(Consumer<TupleBatch> action) {
        TupleBatch view = new TupleBatch(layout);
        int firstBlock = block;
        int firstRow = place;
        for (Tape tape : tapes) {
            for (int number = firstBlock; number < tape.blocks(); number++) {
                TupleBatch rows = tape.read(number, buffer);
                action.accept(view.wrap(rows.row(firstRow), rows.size() - firstRow));
                firstRow = 0;
            }
            firstBlock = 0;
        }
        front = null;
        newest.forEachBatch(action);
    }

    private TupleBatch front() {
        if (front == null) {
            front = tapes.element().read(block, buffer);
        }
        return front;
    }

    private void leaveBlock() {
        front = null;
        place = 0;
        tapes.element().freeBefore(++block);
        if (block == tapes.element().blocks()) {
            tapes.remove();
            block = 0;
        }
    }

    private void spillIfCramped(long growthBytes) {
        if (!allowance.isExceededBy(growthBytes)) {
            return;
        }
        if (!newest.isEmpty()) {
            tapes.add(write());
        }
        newest.free();
    }

    private Tape write() {
        Tape tape = new Tape(file);
        try (Allocator scratch = allocator.elastic()) {
            BlockBuffer written = new BlockBuffer(layout, scratch);
            Gatherer blocks = new Gatherer(layout, Reducer.NONE, false, scratch, rows -> tape.append(rows, written));
            while (!newest.isEmpty()) {
                blocks.add(newest.remove());
            }
            blocks.finish();
        }
        return tape;
    }
}
