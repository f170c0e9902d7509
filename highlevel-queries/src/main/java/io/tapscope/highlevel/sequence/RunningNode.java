package io.tapscope.highlevel.sequence;

import io.tapscope.highlevel.SortedRelease;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps through every window, with or without rows, and lets groups outlive theirs. Its first input has rows of keys
 * and states in the order of their windows. Its second has the windows in which the source had any packet, which tell
 * where the steps start and end.
 */
public final class RunningNode implements Node<TupleBatch> {
    /** A longer silence is a wrong timestamp. */
    private static final int MOST_IDLE_WINDOWS = 1_000_000;

    private final NodeContext context;
    private final Grouper grouper;
    private final GroupTable table;
    private final Windows windows;
    private final SortedRelease release;
    private final @Nullable Selection closing;
    private final RowQueue early;
    private final TupleBatch view;
    private final TupleBatch earlyRow;
    private final Slot window;
    private final Slot[] resets;
    private final RowOrder.Part tick;
    private final boolean emitsEmpty;
    private final BitSet closed = new BitSet();

    /** A row of zeros but for the open window. */
    private final long current;

    private boolean started;
    private boolean hasTick;
    private long firstRank;
    private long lastRank;

    /**
     * What becomes of groups at the end of a window.
     *
     * @param closing passes those that end; if it is null, all do
     * @param resets the columns that start afresh in the others
     * @param emitsEmpty whether a window without groups gives a row
     */
    public record Rules(@Nullable SelectorCode closing, List<Integer> resets, boolean emitsEmpty) {}

    /** The window's column is not among the keys, and is the only one of {@code ticks}. */
    public RunningNode(
            Schema schema, Schema ticks, Grouper grouper, WindowCode windowCode, Rules rules, NodeContext context) {
        Layout layout = new Layout(schema);
        SortKey windowColumn = windowCode.columns().getFirst();
        this.context = context;
        this.grouper = grouper;
        table = new GroupTable(layout, grouper, context.allocator());
        windows = new Windows(windowCode, schema, context);
        release = new SortedRelease(table.groups(), schema, SortedRelease.byKeys(schema, List.of()), _ -> {}, context);
        closing = rules.closing == null ? null : new Selection(rules.closing, context);
        early = new RowQueue(layout, context.allocator());
        view = new TupleBatch(layout);
        earlyRow = new TupleBatch(layout);
        window = layout.slot(windowColumn.column());
        resets = rules.resets.stream().map(layout::slot).toArray(Slot[]::new);
        tick = RowOrder.Part.of(new Layout(ticks).slot(0), 0, windowColumn.descending());
        emitsEmpty = rules.emitsEmpty;
        current = context.allocator().allocate(layout.rowBytes());
        Memory.zeroRow(current, layout.rowBytes());
    }

    @Override
    public void accept(int input, TupleBatch batch) {
        if (input == 0) {
            accept(batch);
        } else if (batch.size() > 0) {
            firstRank = hasTick ? firstRank : tick.rank(batch.row(0));
            lastRank = tick.rank(batch.row(batch.size() - 1));
            hasTick = true;
        }
    }

    @Override
    public void accept(TupleBatch batch) {
        if (!started) {
            early.add(batch);
            // Only empty windows must wait to learn which is the first.
            if (!emitsEmpty && batch.size() > 0) {
                start(windows.rankOf(early.oldest()));
            }
            return;
        }
        for (int from = 0, to; from < batch.size(); from = to) {
            long rank = windows.rankOf(batch.row(from));
            to = from + 1;
            while (to < batch.size() && windows.rankOf(batch.row(to)) == rank) {
                to++;
            }
            stepTo(rank);
            if (rank == windows.rankOf(current)) {
                table.merge(batch.row(from), to - from);
            } else {
                context.counters().late += to - from;
            }
        }
    }

    @Override
    public void accept(Command command) {
        // A change may redefine the windows, and those that are open end under the old definition.
        if (command instanceof Command.End || command instanceof Command.StepBack || context.restartsAt(command)) {
            finish();
        }
        long closedBefore = windows.closedRank();
        Windows.Move move = windows.follow(command);
        if (move == Windows.Move.BACK) {
            context.counters().reopenings++;
            finish();
        } else if (move == Windows.Move.FORWARD) {
            // On a silent link, the steps start with the first window that was watched whole.
            boolean watchedWhole = closedBefore != 0 && early.isEmpty();
            if (!started && (hasTick || watchedWhole)) {
                start(hasTick ? firstRank : windows.closedRank());
            }
            stepTo(windows.closedRank());
        }
        if (closing != null) {
            closing.follow(command);
        }
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        RunningNode other = (RunningNode) twin;
        table.seal(false);
        table.groups().forEachBatch(groups -> other.table.merge(groups.row(0), groups.size()));
        for (int number = early.head(); number < early.end(); number++) {
            other.early.add(earlyRow.wrap(early.row(number), 1));
        }
        Memory.copyRow(current, other.current, table.groups().layout().rowBytes());
        other.started = started;
        other.hasTick = hasTick;
        other.firstRank = firstRank;
        other.lastRank = lastRank;
        return true;
    }

    private void start(long rank) {
        boolean earlier = !early.isEmpty() && Long.compareUnsigned(windows.rankOf(early.oldest()), rank) < 0;
        started = windows.writeWindowAfter(rank - 1, current);
        if (earlier || (!started && !early.isEmpty())) {
            window.set(current, window.lane(0).read(early.oldest()));
            started = true;
        }
        while (!early.isEmpty()) {
            accept(earlyRow.wrap(early.remove(), 1));
        }
        early.compact(0);
    }

    private void finish() {
        if (!started && (hasTick || !early.isEmpty())) {
            start(hasTick ? firstRank : windows.rankOf(early.oldest()));
        }
        if (started) {
            stepTo(hasTick ? lastRank : 0);
            endWindow();
            table.seal(false);
            table.retain(_ -> false);
        }
        started = false;
        hasTick = false;
    }

    private void stepTo(long rank) {
        for (int steps = 0; started && Long.compareUnsigned(windows.rankOf(current), rank) < 0; steps++) {
            if (steps == MOST_IDLE_WINDOWS) {
                throw new LimitException("over " + MOST_IDLE_WINDOWS
                        + " windows in a row are empty; leave out the wrong timestamps, or use a wider window");
            }
            endWindow();
            boolean skips = table.groups().size() == 0 && !emitsEmpty;
            started = windows.writeWindowAfter(skips ? rank - 1 : windows.rankOf(current), current);
        }
    }

    private void endWindow() {
        RowStore groups = table.groups();
        boolean isEmpty = groups.size() == 0;
        if (isEmpty && emitsEmpty) {
            table.merge(current, 1);
        }
        groups.makeRoom();
        table.seal(true);
        for (int i = 0; i < groups.size(); i++) {
            window.set(groups.row(i), window.lane(0).read(current));
        }
        release.emitAll();
        if (closing == null || isEmpty) {
            table.retain(_ -> false);
            return;
        }
        removeClosed(closing);
        for (int i = 0; i < groups.size(); i++) {
            for (Slot reset : resets) {
                reset.clear(groups.row(i));
            }
            grouper.nextWindow(groups.row(i), groups.strings());
        }
    }

    private void removeClosed(Selection condition) {
        RowStore groups = table.groups();
        closed.clear();
        for (int first = 0; first < groups.size(); first += Batch.CAPACITY) {
            view.wrap(groups.row(first), Math.min(Batch.CAPACITY, groups.size() - first));
            condition.run(view, 0, view.size());
            for (int i = 0; i < condition.result(0).size(); i++) {
                closed.set(first + condition.source(i));
            }
        }
        table.retain(number -> !closed.get(number));
    }
}
