package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * The rows that a node has on disk, as sorted runs, oldest first. Whenever as many runs of one level have gathered as
 * can be merged at once, they become one of the next, so a row is rewritten a logarithmic number of times.
 */
public final class SortedRuns {
    public static final int LEAST_FAN_IN = 8;

    private static final int MOST_FAN_IN = 64;

    /** The buffers of a merge take about this part of the budget. */
    private static final int BUDGETS_PER_MERGE = 16;

    private final Layout layout;
    private final RowOrder order;
    private final Shape shape;
    private final SpillFile file;
    private final Allocator allocator;
    private final List<SortedRun> runs = new ArrayList<>();
    private final long earliestRow;
    private final int fanIn;

    /**
     * What the runs are like.
     *
     * @param zoned the columns that get {@link Zones}; for {@link #release}, those that the clock passes
     */
    public record Shape(Schema schema, List<SortKey> order, List<SortKey> zoned, Reducer reducer) {
        /** Only then is it certain that reducing leaves them as they are. */
        private boolean sortsByZonedColumns() {
            List<Integer> sorted = order.stream().map(SortKey::column).toList();
            return zoned.stream().allMatch(key -> sorted.contains(key.column()));
        }
    }

    public SortedRuns(Shape shape, SpillFile file, Allocator allocator) {
        this(shape, MOST_FAN_IN, file, allocator);
    }

    /** With a smaller fan-in there are fewer runs to search, and more rewriting. */
    public SortedRuns(Shape shape, int mostFanIn, SpillFile file, Allocator allocator) {
        this.shape = shape;
        this.file = file;
        this.allocator = allocator;
        layout = new Layout(shape.schema);
        order = new RowOrder(layout, shape.order);
        earliestRow = allocator.allocate(layout.rowBytes());
        fanIn = Math.clamp(
                allocator.ceilingBytes() / BUDGETS_PER_MERGE / Gatherer.BLOCK_BYTES, LEAST_FAN_IN, mostFanIn);
    }

    public boolean isEmpty() {
        return runs.isEmpty();
    }

    public List<SortedRun> runs() {
        return Collections.unmodifiableList(runs);
    }

    public long bytes() {
        return runs.stream().mapToLong(SortedRun::bytes).sum();
    }

    /** Whether newer rows must be kept as they come, since what they would merge with may be on disk. */
    public boolean defersReducing() {
        return !runs.isEmpty() && shape.reducer.needsOrder();
    }

    /** Sorts the rows that a sorter was given, and writes them as the newest run. {@link #compact} should follow. */
    public void add(RowSorter chosen, RowStore rows) {
        chosen.sort(order);
        write(0, gatherer -> gatherer.addAll(chosen, rows));
    }

    /** Merges the runs of each level that is full. */
    public void compact() {
        while (runs.size() >= fanIn && runs.get(runs.size() - fanIn).level == runs.getLast().level) {
            mergeNewest(fanIn, runs.getLast().level + 1);
        }
    }

    /** Whether some row may be closed. It reads nothing. */
    public boolean isDue(LongPredicate closed) {
        for (int i = 0; i < runs.size(); i++) {
            if (isDue(runs.get(i), closed)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Takes the rows that are closed once they are reduced, in order. Where those come first in each run, as they do
     * when the order starts with the window, it reads no further.
     */
    public void release(LongPredicate closed, Consumer<TupleBatch> output) {
        if (!isDue(closed)) {
            return;
        }
        limitRuns();
        if (shape.sortsByZonedColumns() && runs.stream().allMatch(SortedRun::closesFromFront)) {
            emit(runs.stream().filter(run -> isDue(run, closed)).toList(), closed, output);
        } else {
            sift(closed, output);
        }
        runs.removeIf(SortedRun::isEmpty);
    }

    /** Takes all rows, in order. */
    public void drain(Consumer<TupleBatch> output) {
        if (!runs.isEmpty()) {
            limitRuns();
            emit(takeNewest(runs.size()), _ -> true, output);
        }
    }

    /** Shows the rows of one run after another, and keeps them. */
    public void forEachBatch(Consumer<TupleBatch> action) {
        try (Allocator scratch = allocator.elastic()) {
            BlockBuffer buffer = new BlockBuffer(layout, scratch);
            runs.forEach(run -> run.forEachBatch(buffer, action));
        }
    }

    public void discard(Predicate<SortedRun> unwanted) {
        runs.stream().filter(unwanted).forEach(SortedRun::free);
        runs.removeIf(SortedRun::isEmpty);
    }

    private boolean isDue(SortedRun run, LongPredicate closed) {
        run.writeEarliest(earliestRow);
        return closed.test(earliestRow);
    }

    /** Reads everything, and writes back what is still open. */
    private void sift(LongPredicate closed, Consumer<TupleBatch> output) {
        int level = runs.getFirst().level;
        List<SortedRun> all = takeNewest(runs.size());
        try (Allocator scratch = allocator.elastic()) {
            Gatherer leaving = new Gatherer(layout, Reducer.NONE, true, scratch, output);
            write(level, Reducer.NONE, staying -> {
                emit(all, _ -> true, rows -> {
                    for (int i = 0; i < rows.size(); i++) {
                        (closed.test(rows.row(i)) ? leaving : staying).add(rows.row(i));
                    }
                });
                staying.finish();
            });
            leaving.finish();
        }
    }

    private void limitRuns() {
        while (runs.size() > fanIn) {
            int count = Math.min(fanIn, runs.size() - fanIn + 1);
            mergeNewest(count, runs.get(runs.size() - count).level);
        }
    }

    private void mergeNewest(int count, int level) {
        List<SortedRun> merged = takeNewest(count);
        write(level, gatherer -> merge(merged, _ -> true, gatherer));
    }

    private List<SortedRun> takeNewest(int count) {
        List<SortedRun> newest = runs.subList(runs.size() - count, runs.size());
        List<SortedRun> taken = List.copyOf(newest);
        newest.clear();
        return taken;
    }

    private void emit(List<SortedRun> from, LongPredicate wanted, Consumer<TupleBatch> output) {
        try (Allocator scratch = allocator.elastic()) {
            merge(from, wanted, new Gatherer(layout, shape.reducer, true, scratch, output));
        }
    }

    private void merge(List<SortedRun> from, LongPredicate wanted, Gatherer output) {
        try (Allocator scratch = allocator.elastic()) {
            new RunMerge(from, layout, order, wanted, scratch).into(output);
        }
    }

    private void write(int level, Consumer<Gatherer> source) {
        write(level, defersReducing() ? Reducer.NONE : shape.reducer, source);
    }

    private void write(int level, Reducer reducer, Consumer<Gatherer> source) {
        SortedRun run = new SortedRun(file, layout, shape.zoned, level);
        try (Allocator scratch = allocator.elastic()) {
            BlockBuffer buffer = new BlockBuffer(layout, scratch);
            source.accept(new Gatherer(layout, reducer, false, scratch, rows -> run.append(rows, buffer)));
        }
        if (!run.isEmpty()) {
            runs.add(run);
        }
    }
}
