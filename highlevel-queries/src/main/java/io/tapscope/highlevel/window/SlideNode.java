package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows that come in the order of their time into the rows of each window that holds any, with the window's end in
 * place of that time. If the rows are slices of an aggregation, it merges those of each group.
 */
public final class SlideNode implements Node<TupleBatch> {
    private final Hop hop;
    private final Lane time;
    private final TimeBound bound;
    private final WindowContents contents;
    private final NodeContext context;
    private final TupleBatch run;

    /** The windows that end before this have closed. */
    private long nextEnd;

    private long reachedTime = TimeBound.UNKNOWN;
    private long announcedNanos;
    private int mostEarlyWindows;

    /**
     * Makes a node for rows or, with a {@code grouper}, for slices.
     *
     * @param mostEarlyWindows how many of the open windows report if they must close before their end
     * @param clock names the time column, and bounds it by the start of the slice that the clock is in
     */
    public SlideNode(
            Schema schema,
            Hop hop,
            int mostEarlyWindows,
            WindowCode clock,
            @Nullable Grouper grouper,
            NodeContext context) {
        Layout layout = new Layout(schema);
        int column = clock.columns().getFirst().column();
        this.hop = hop;
        this.mostEarlyWindows = mostEarlyWindows;
        this.context = context;
        time = layout.slot(column).lane(0);
        bound = new TimeBound(clock, context);
        contents = grouper == null
                ? new RepeatedRows(schema, column, context)
                : new MergedSlices(schema, column, grouper, context);
        run = new TupleBatch(layout);
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int from = 0, to; from < batch.size(); from = to) {
            long second = time.read(batch.row(from));
            to = from + 1;
            while (to < batch.size() && time.read(batch.row(to)) == second) {
                to++;
            }
            add(run.wrap(batch.row(from), to - from), hop.firstEnd(second), hop.lastEnd(second));
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            advance(beat);
            return;
        }
        if (command instanceof Command.End) {
            closeEarly(true);
        } else if (command instanceof Command.StepBack || context.restartsAt(command)) {
            startAfresh();
        }
        bound.follow(command);
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        SlideNode other = (SlideNode) twin;
        contents.copyTo(other.contents);
        other.nextEnd = nextEnd;
        other.reachedTime = reachedTime;
        other.announcedNanos = announcedNanos;
        other.mostEarlyWindows = 1;
        return true;
    }

    private void add(TupleBatch rows, long firstEnd, long lastEnd) {
        if (lastEnd < firstEnd) {
            return;
        }
        if (firstEnd < nextEnd) {
            context.counters().late += rows.size();
            return;
        }
        closeBefore(firstEnd, true);
        contents.add(rows, lastEnd);
    }

    private void advance(Command.Heartbeat beat) {
        long reached = bound.at(beat.clockNanos());
        if (reached != TimeBound.UNKNOWN) {
            if (reached < reachedTime) {
                context.counters().reopenings++;
                startAfresh();
            }
            reachedTime = reached;
            closeBefore(hop.firstEnd(reached), true);
        }
        contents.giveWay();
        announcedNanos = Math.max(announcedNanos, beat.clockNanos());
        context.output().accept(new Command.Heartbeat(announcedNanos));
    }

    private void closeEarly(boolean passes) {
        closeBefore(nextEnd + mostEarlyWindows * hop.slide(), passes);
        contents.clear();
    }

    private void startAfresh() {
        closeEarly(false);
        nextEnd = 0;
        reachedTime = TimeBound.UNKNOWN;
        announcedNanos = 0;
    }

    /** If time {@code passes}, the readers are told before each window, so that they need not hold many at once. */
    private void closeBefore(long limit, boolean passes) {
        for (; nextEnd < limit && !contents.isEmpty(); nextEnd += hop.slide()) {
            long clockNanos = passes ? bound.lastClockBelow(nextEnd, announcedNanos) : announcedNanos;
            if (clockNanos > announcedNanos) {
                announcedNanos = clockNanos;
                context.output().accept(new Command.Heartbeat(clockNanos));
            }
            contents.emit(nextEnd);
        }
        nextEnd = Math.max(nextEnd, limit);
    }
}
