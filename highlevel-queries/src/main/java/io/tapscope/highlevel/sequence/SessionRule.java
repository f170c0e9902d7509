package io.tapscope.highlevel.sequence;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;

/** Decides whether a row goes on with the session of its key, and merges spilled rows into sessions. */
final class SessionRule implements Reducer {
    private final Reducer groups;
    private final Selection timeouts;
    private final Layout timeoutLayout;
    private final Lane first;
    private final Lane last;
    private long idle;
    private long active;

    SessionRule(Layout layout, Reducer groups, SessionNode.Timing timing, NodeContext context) {
        this.groups = groups;
        timeouts = new Selection(timing.timeouts(), context);
        timeoutLayout = new Layout(timing.timeouts().output());
        first = layout.slot(timing.first()).lane(0);
        last = layout.slot(timing.last()).lane(0);
    }

    /** Comes before any of these rows is judged. */
    void readTimeouts(TupleBatch rows) {
        if (timeouts.run(rows, 0, Math.min(1, rows.size()))) {
            idle = timeoutLayout.slot(0).lane(0).read(timeouts.result(0).row(0));
            active = timeoutLayout.slot(1).lane(0).read(timeouts.result(0).row(0));
            if (idle < 0 || active < 0) {
                throw new LimitException("the timeout of a SESSION cannot be negative");
            }
        }
    }

    void follow(Command command) {
        timeouts.follow(command);
    }

    boolean endsBefore(long session, long row) {
        long time = first.read(row);
        return time - last.read(session) > idle || time - first.read(session) >= active;
    }

    @Override
    public boolean absorb(long session, long row, StringArena strings) {
        return session != 0 && !endsBefore(session, row) && groups.absorb(session, row, strings);
    }

    @Override
    public void seal(long row, StringArena strings, boolean finished) {
        groups.seal(row, strings, finished);
    }

    /** Where a session ends depends on where it began. */
    @Override
    public boolean needsOrder() {
        return true;
    }
}
