package io.tapscope.highlevel.mining;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.function.Supplier;

/**
 * Feeds rows of (tick, key, value) to a {@link Timeline}. They come sorted, and no command parts those of one tick, so
 * a tick is complete at the next tick or command.
 */
final class MiningNode implements Node<TupleBatch> {
    /** Sums of squares would overflow not far beyond this. */
    private static final double LARGEST_VALUE = 1e100;

    /** Charged for a new key until its tick closes and all state is counted. */
    private static final int NEW_KEY_BYTES = 2048;

    private final NodeContext context;
    private final Supplier<Miner> miners;
    private final Slot tickSlot;
    private final Slot keySlot;
    private final Slot valueSlot;
    private final MinedRows rows;
    private final Key key = new Key();

    private Timeline timeline;
    private boolean isOpen;
    /** False at the start and after the clock was set back, when any tick may come next. */
    private boolean followsTick;

    private long clockNanos = Long.MIN_VALUE;
    private long clockBeforeTickNanos = Long.MIN_VALUE;
    private long passedClockNanos = Long.MIN_VALUE;
    private long chargedBytes;

    MiningNode(Schema input, Schema output, Supplier<Miner> miners, NodeContext context) {
        this.context = context;
        this.miners = miners;
        Layout layout = new Layout(input);
        tickSlot = layout.slot(0);
        keySlot = layout.slot(1);
        valueSlot = layout.slot(2);
        rows = new MinedRows(output, context);
        timeline = new Timeline(miners.get());
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            long row = batch.row(i);
            if (tickSlot.isNull(row)) {
                continue;
            }
            long tick = tickSlot.lane(0).read(row);
            if (!(isOpen && tick == timeline.tick()) && !open(tick)) {
                context.counters().late++;
            } else if (!valueSlot.isNull(row)) {
                add(row);
            }
        }
        rows.flush();
    }

    @Override
    public void accept(Command command) {
        closeTick();
        boolean restarts = context.restartsAt(command);
        boolean stepsBack = command instanceof Command.StepBack
                || (command instanceof Command.Heartbeat beat && beat.clockNanos() < clockNanos);
        if (restarts || stepsBack || command instanceof Command.End) {
            timeline.report(rows);
            followsTick = false;
        }
        if (restarts) {
            timeline = new Timeline(miners.get());
            charge(timeline.bytes());
        }
        rows.flush();
        if (command instanceof Command.Heartbeat beat) {
            passOn(beat);
        } else {
            context.output().accept(command);
        }
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        MiningNode copy = (MiningNode) twin;
        copy.timeline = Copies.deep(timeline);
        copy.isOpen = isOpen;
        copy.followsTick = followsTick;
        return true;
    }

    /** While the last tick may still give a report, the readers must not learn that the clock has passed it. */
    private void passOn(Command.Heartbeat beat) {
        clockNanos = beat.clockNanos();
        long safeNanos = timeline.owesReport() ? clockBeforeTickNanos : clockNanos;
        if (safeNanos != passedClockNanos) {
            passedClockNanos = safeNanos;
            context.output().accept(new Command.Heartbeat(safeNanos));
        }
    }

    /** Says false if the tick has been closed. */
    private boolean open(long tick) {
        long last = timeline.tick();
        boolean isLater = tickSlot.type() == Type.ULLONG ? Long.compareUnsigned(tick, last) > 0 : tick > last;
        if (followsTick && !isLater) {
            return false;
        }
        closeTick();
        timeline.open(tick, followsTick ? Type.ULLONG.toDouble(tick - last) : 0, rows);
        isOpen = true;
        followsTick = true;
        clockBeforeTickNanos = clockNanos;
        return true;
    }

    private void add(long row) {
        double value = valueSlot.type().toDouble(valueSlot.lane(0).read(row));
        if (Math.abs(value) > LARGEST_VALUE) {
            context.counters().overflows++;
            return;
        }
        key.read(keySlot, row);
        if (timeline.add(key, value)) {
            charge(chargedBytes + NEW_KEY_BYTES + key.textLength());
        }
    }

    private void closeTick() {
        if (isOpen) {
            isOpen = false;
            timeline.close(rows);
            charge(timeline.bytes());
        }
    }

    private void charge(long bytes) {
        if (bytes != chargedBytes) {
            context.allocator().chargeHeap(bytes - chargedBytes);
            chargedBytes = bytes;
        }
    }
}
