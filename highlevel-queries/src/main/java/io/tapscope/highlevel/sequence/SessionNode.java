package io.tapscope.highlevel.sequence;

import io.tapscope.highlevel.SortedRelease;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Merges the rows of each key into sessions. A session ends when its next row is more than the idle timeout after its
 * last, or at least the active timeout after its first. Sessions leave in the order of their last rows' times.
 */
public final class SessionNode implements Node<TupleBatch> {
    private final NodeContext context;
    private final Grouper grouper;
    private final GroupTable open;
    private final RowStore ended;
    private final Windows late;
    private final Windows quiet;
    private final SortedRelease release;
    private final Selection timeouts;
    private final Layout timeoutLayout;
    private final TupleBatch onTime;
    private final Consumer<TupleBatch> merge = this::merge;
    private final Sweeps sweeps = new Sweeps();
    private final Lane first;
    private final Lane last;
    private boolean moved;

    /**
     * The columns of a row that hold its earliest and latest time, and how the clock passes them.
     *
     * @param quiet passes a session's last time once it has been idle for too long
     * @param timeouts projects any row to the idle and the active timeout
     */
    public record Timing(int first, int last, WindowCode late, WindowCode quiet, SelectorCode timeouts) {}

    /** The rows must come in the order of their times. */
    public SessionNode(Schema schema, Grouper grouper, Timing timing, NodeContext context) {
        Layout layout = new Layout(schema);
        this.context = context;
        this.grouper = grouper;
        open = new GroupTable(layout, grouper, context.allocator());
        ended = new RowStore(layout, context.allocator());
        late = new Windows(timing.late, schema, context);
        quiet = new Windows(timing.quiet, schema, context);
        release = new SortedRelease(
                ended,
                schema,
                Stream.concat(
                                SortedRelease.byKeys(schema, timing.quiet.columns()).stream(),
                                Stream.of(new SortKey(timing.first, false, false)))
                        .toList(),
                group -> grouper.seal(group, ended.strings(), true),
                context);
        timeouts = new Selection(timing.timeouts, context);
        timeoutLayout = new Layout(timing.timeouts.output());
        onTime = new TupleBatch(layout);
        first = layout.slot(timing.first).lane(0);
        last = layout.slot(timing.last).lane(0);
    }

    @Override
    public void accept(TupleBatch batch) {
        context.counters().late += late.dropLate(batch, onTime, merge);
    }

    @Override
    public void accept(Command command) {
        late.follow(command);
        Windows.Move move = quiet.follow(command);
        context.counters().reopenings += move == Windows.Move.BACK ? 1 : 0;
        moved |= move == Windows.Move.FORWARD;
        if (move == Windows.Move.ALL || move == Windows.Move.BACK) {
            sweep(move);
        } else if (moved && command instanceof Command.Heartbeat) {
            if (!sweeps.isDue(open.groups().size() + ended.size())) {
                return;
            }
            sweep(Windows.Move.FORWARD);
            sweeps.done(open.groups().size() + ended.size());
        }
        timeouts.follow(command);
        context.output().accept(command);
    }

    private void merge(TupleBatch rows) {
        if (!timeouts.run(rows, 0, Math.min(1, rows.size()))) {
            return;
        }
        long idle = timeoutLayout.slot(0).lane(0).read(timeouts.result(0).row(0));
        long active = timeoutLayout.slot(1).lane(0).read(timeouts.result(0).row(0));
        if (idle < 0 || active < 0) {
            throw new LimitException("the timeout of a SESSION cannot be negative");
        }
        open.prepare(rows.row(0), rows.size());
        ended.makeRoom();
        for (int i = 0; i < rows.size(); i++) {
            long row = rows.row(i);
            long session = open.find(i, row);
            if (session == 0) {
                continue;
            }
            long time = first.read(row);
            if (time - last.read(session) > idle || time - first.read(session) >= active) {
                ended.add(session);
                open.groups().replace(session, row);
            } else {
                grouper.combine(session, row, open.groups().strings());
            }
        }
    }

    private void sweep(Windows.Move move) {
        open.retain(number -> {
            long session = open.groups().row(number);
            boolean ends = move != Windows.Move.FORWARD || quiet.isClosed(session);
            if (ends) {
                ended.makeRoom();
                ended.add(session);
            }
            return !ends;
        });
        release.release(move, quiet);
        moved = false;
    }
}
