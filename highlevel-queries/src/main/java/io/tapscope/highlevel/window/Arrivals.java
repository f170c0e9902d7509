package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.spill.SpillQueue;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import org.jspecify.annotations.Nullable;

/** One input of an {@link UpdateNode}. Its rows come in order, and wait here, or on disk, for the other inputs. */
public final class Arrivals {
    private final Timing timing;
    private final WindowStage window;
    private final TimeBound bound;
    private final NodeCounters counters;
    private final SpillQueue rows;
    private final TupleBatch stamped;
    private final int rowBytes;
    private final Lane nanos;
    private final Lane position;
    private final Moment moment = new Moment();

    /** What the clock has shown, and what it and the rows have: no row before that is still to come. */
    private long boundNanos;

    private long horizonNanos;
    private long count;

    /**
     * When the rows of an input enter their window.
     *
     * @param source {@link #PACKETS}, {@link #TABLE}, or a higher number that inputs with the same rows share
     * @param slideSeconds 0 if each row is a step
     */
    public record Timing(int nanosColumn, int positionColumn, int source, long slideSeconds) {
        /** Its rows are there before the first step. */
        public static final int TABLE = -1;

        /** Its rows bring their positions, while those of other sources are counted as they come. */
        public static final int PACKETS = 0;
    }

    /** The {@code clock} bounds the column of the nanoseconds. */
    public Arrivals(Schema schema, Timing timing, WindowCode clock, WindowStage window, NodeContext context) {
        Layout layout = new Layout(schema);
        this.timing = timing;
        this.window = window;
        bound = new TimeBound(clock, context);
        counters = context.counters();
        rows = new SpillQueue(layout, new SpillFile(context), context.allocator());
        rowBytes = layout.rowBytes();
        stamped = new TupleBatch(layout).wrap(context.allocator().allocate(rowBytes), 1);
        nanos = layout.slot(timing.nanosColumn).lane(0);
        position = layout.slot(timing.positionColumn).lane(0);
    }

    public WindowStage window() {
        return window;
    }

    boolean isTable() {
        return timing.source == Timing.TABLE;
    }

    boolean hasRows() {
        return !rows.isEmpty();
    }

    /** If it {@code isAlone} and each row is a step, a late row misses no step, and takes the next. */
    void add(long row, boolean isAlone) {
        if (isTable()) {
            window.arrive(row, 0);
        } else if (isBehind(nanos.read(row), horizonNanos) && !(isAlone && timing.slideSeconds == 0)) {
            counters.late++;
        } else {
            horizonNanos = Math.max(horizonNanos, nanos.read(row));
            long copy = stamped.row(0);
            Memory.copyRow(row, copy, rowBytes);
            if (timing.slideSeconds == 0) {
                nanos.overwrite(copy, horizonNanos);
            }
            if (timing.source != Timing.PACKETS) {
                position.overwrite(copy, count++);
            }
            rows.add(stamped);
        }
    }

    /** When it next has something to do, as far as is known; null if never. Valid until the next call. */
    @Nullable
    Moment next() {
        if (isDueFirst()) {
            return moment.atEndOfSlide(window.dueSecond());
        }
        return rows.isEmpty() ? null : momentOf(nanos.read(rows.oldest()), timing.source, position.read(rows.oldest()));
    }

    /** No row that is still to come is for an earlier moment. Valid until the next call. */
    Moment horizon() {
        return momentOf(horizonNanos, Timing.TABLE, 0);
    }

    /** Whether a row that is still to come may belong to the step at this moment. */
    boolean mayAddTo(Moment step) {
        return timing.slideSeconds > 0 && !step.isBefore(horizon());
    }

    /** Does what is {@link #next}. */
    void advance() {
        if (isDueFirst()) {
            window.stepWhenDue();
            return;
        }
        long row = rows.oldest();
        window.arrive(row, momentOf(nanos.read(row), 0, 0).second);
        rows.removeOldest();
        if (timing.slideSeconds > 0) {
            window.punctuate();
        }
    }

    boolean isSetBackBy(long clockNanos) {
        long reached = bound.at(clockNanos);
        return reached != TimeBound.UNKNOWN && isBehind(Math.max(0, reached), boundNanos);
    }

    void follow(Command command) {
        bound.follow(command);
        if (command instanceof Command.Heartbeat beat) {
            boundNanos = Math.max(boundNanos, bound.at(beat.clockNanos()));
            horizonNanos = Math.max(horizonNanos, boundNanos);
            rows.giveWay();
        }
    }

    void forgetTime() {
        boundNanos = 0;
        horizonNanos = 0;
    }

    void copyTo(Arrivals twin) {
        rows.forEachBatch(twin.rows::add);
        twin.boundNanos = boundNanos;
        twin.horizonNanos = horizonNanos;
        twin.count = count;
    }

    private boolean isDueFirst() {
        long due = window.dueSecond();
        return due != WindowStage.NEVER && (rows.isEmpty() || due <= endOfSlide(nanos.read(rows.oldest())));
    }

    private boolean isBehind(long timeNanos, long limitNanos) {
        return timeNanos < limitNanos && (timing.slideSeconds == 0 || endOfSlide(timeNanos) < endOfSlide(limitNanos));
    }

    private Moment momentOf(long timeNanos, long source, long place) {
        return timing.slideSeconds == 0
                ? moment.atRow(timeNanos, source, place)
                : moment.atEndOfSlide(endOfSlide(timeNanos));
    }

    private long endOfSlide(long timeNanos) {
        return (timeNanos / Moment.NANOS_PER_SECOND / timing.slideSeconds + 1) * timing.slideSeconds;
    }
}
