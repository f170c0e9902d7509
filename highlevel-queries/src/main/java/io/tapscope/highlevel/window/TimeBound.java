package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;

/** The value that an increasing integer column has reached at a time of the clock, and the reverse. */
final class TimeBound {
    /** What the clock tells nothing about. */
    static final long UNKNOWN = Long.MIN_VALUE;

    private final Selection bound;
    private final Slot value;
    private final TupleBatch clockRow;

    TimeBound(WindowCode code, NodeContext context) {
        bound = new Selection(code.bounds(), NodeContext.silent(context.allocator(), context.parameters()));
        value = new Layout(code.bounds().output()).slot(0);
        clockRow = new TupleBatch(new Layout(WindowCode.CLOCK))
                .wrap(context.allocator().allocate(Long.BYTES), 1);
    }

    void follow(Command command) {
        bound.follow(command);
    }

    long at(long clockNanos) {
        Memory.putWord(clockRow.row(0), clockNanos);
        bound.run(clockRow, 0, 1);
        long row = bound.result(0).row(0);
        return value.isNull(row) ? UNKNOWN : value.lane(0).read(row);
    }

    /** The latest clock after {@code fromNanos} at which the column is known to be below a limit, or else that one. */
    long lastClockBelow(long limit, long fromNanos) {
        long below = fromNanos;
        for (long notBelow = Long.MAX_VALUE - 1; below < notBelow - 1; ) {
            long middle = (below + notBelow) >>> 1;
            long reached = at(middle);
            if (reached != UNKNOWN && reached < limit) {
                below = middle;
            } else {
                notBelow = middle;
            }
        }
        return below;
    }
}
