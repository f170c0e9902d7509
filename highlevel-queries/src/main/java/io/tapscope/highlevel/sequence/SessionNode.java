package io.tapscope.highlevel.sequence;

import io.tapscope.highlevel.GroupReducer;
import io.tapscope.highlevel.PendingRows;
import io.tapscope.highlevel.SortedRelease;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.Overflow;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Merges the rows of each key into sessions. A session ends when its next row is more than the idle timeout after its
 * last, or at least the active timeout after its first. Sessions leave in the order of their last rows' times.
 *
 * <p>While open sessions are on disk, new rows are kept as they come, and each sweep sorts them by key to merge them.
 */
public final class SessionNode implements Node<TupleBatch> {
    private final NodeContext context;
    private final Grouper grouper;
    private final SessionRule rule;
    private final GroupTable open;
    private final SortedRuns spilled;
    private final Overflow overflow;
    private final RowStore ended;
    private final PendingRows release;
    private final Windows late;
    private final Windows quiet;
    private final TupleBatch onTime;
    private final Consumer<TupleBatch> keep = this::keep;
    private final Sweeps sweeps = new Sweeps();
    private final int rowBytes;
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
        Allocator state = context.allocator().elastic();
        List<SortKey> windows = timing.quiet.columns();
        List<SortKey> byKey = SortedRelease.byKeys(schema, List.of());
        List<SortKey> byEnd = Stream.concat(
                        SortedRelease.byKeys(schema, windows).stream(),
                        Stream.of(new SortKey(timing.first, false, false)))
                .toList();
        this.context = context;
        this.grouper = grouper;
        rule = new SessionRule(layout, new GroupReducer(grouper, state), timing, context);
        late = new Windows(timing.late, schema, context);
        quiet = new Windows(timing.quiet, schema, context);
        open = new GroupTable(layout, grouper, state);
        spilled = new SortedRuns(new SortedRuns.Shape(schema, byKey, windows, rule), new SpillFile(context), state);
        overflow = new Overflow(open.groups(), spilled);
        ended = new RowStore(layout, context.allocator().elastic());
        release = new PendingRows(
                ended, new SortedRuns.Shape(schema, byEnd, windows, Reducer.NONE), InputOrder.TOTAL, quiet, context);
        onTime = new TupleBatch(layout);
        rowBytes = layout.rowBytes();
    }

    @Override
    public void accept(TupleBatch batch) {
        context.counters().late += late.dropLate(batch, onTime, keep);
    }

    @Override
    public void accept(Command command) {
        late.follow(command);
        Windows.Move move = quiet.follow(command);
        context.counters().reopenings += move == Windows.Move.BACK ? 1 : 0;
        moved |= move == Windows.Move.FORWARD;
        if (move == Windows.Move.ALL || move == Windows.Move.BACK) {
            sweep(move);
        }
        makeRoom(0);
        release.spillIfCramped(0);
        if (moved && command instanceof Command.Heartbeat) {
            if (!sweeps.isDue(heldRows())) {
                return;
            }
            sweep(Windows.Move.FORWARD);
            sweeps.done(heldRows());
        }
        rule.follow(command);
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        SessionNode other = (SessionNode) twin;
        open.seal(false);
        spilled.forEachBatch(other.keep);
        open.groups().forEachBatch(other.keep);
        release.forEachBatch(other::endAll);
        return true;
    }

    private void keep(TupleBatch rows) {
        rule.readTimeouts(rows);
        makeRoom(open.growthBytes(rows.size()));
        if (spilled.isEmpty()) {
            merge(rows);
        } else {
            open.groups().addAll(rows);
        }
    }

    private void merge(TupleBatch rows) {
        open.prepare(rows.row(0), rows.size());
        makeRoomToEnd();
        for (int i = 0; i < rows.size(); i++) {
            long row = rows.row(i);
            long session = open.find(i, row);
            if (session == 0) {
                continue;
            }
            if (rule.endsBefore(session, row)) {
                end(session);
                open.groups().replace(session, row);
            } else {
                grouper.combine(session, row, open.groups().strings());
            }
        }
    }

    private void sweep(Windows.Move move) {
        boolean all = move != Windows.Move.FORWARD;
        if (spilled.isEmpty()) {
            open.retain(number -> {
                long session = open.groups().row(number);
                boolean ends = all || quiet.isClosed(session);
                if (ends) {
                    makeRoomToEnd();
                    end(session);
                }
                return !ends;
            });
        } else {
            spill();
            spilled.release(session -> all || quiet.isClosed(session), this::endAll);
            if (overflow.shouldReload()) {
                spilled.drain(this::merge);
            }
        }
        release.release(move);
        moved = false;
    }

    private void endAll(TupleBatch sessions) {
        makeRoomToEnd();
        for (int i = 0; i < sessions.size(); i++) {
            end(sessions.row(i));
        }
    }

    private void end(long session) {
        ended.add(session);
        grouper.seal(ended.row(ended.size() - 1), ended.strings(), true);
    }

    private void makeRoomToEnd() {
        release.spillIfCramped(ended.growthBytes());
        ended.makeRoom();
    }

    private void makeRoom(long growthBytes) {
        if (overflow.isCramped(growthBytes)) {
            spill();
        }
    }

    private void spill() {
        overflow.spill(0);
        open.clear();
    }

    private long heldRows() {
        return open.groups().size() + ended.size() + spilled.bytes() / rowBytes;
    }
}
