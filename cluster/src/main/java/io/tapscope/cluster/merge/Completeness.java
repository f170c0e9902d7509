package io.tapscope.cluster.merge;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.plan.Reach;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.Distributed;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells which taps each row of the query lacks, by the times that it covers. */
public final class Completeness implements AutoCloseable {
    /** The clock of the end, as far as it must be compared. */
    private static final long LAST_NANOS = 3 * Reach.AGES;

    private final List<String> taps;
    private final boolean provisional;
    private final Consumer<Result> outlet;
    private final Shape shape;
    private final @Nullable Slot time;
    private final Reach reach;
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final BlockReader reader;
    private final BlockWriter writer;
    private final State state;
    private String missing = "";

    private static final class State {
        final List<Lack> lacks = new ArrayList<>();
        long clockNanos;
    }

    /** If it is {@code provisional}, it gives only the rows that a silent tap keeps from being final. */
    public Completeness(
            Distributed query,
            List<String> taps,
            boolean provisional,
            byte @Nullable [] saved,
            Consumer<Result> outlet) {
        this.taps = taps;
        this.provisional = provisional;
        this.outlet = outlet;
        shape = query.shape();
        reach = query.reach();
        time = shape.hasTime() && reach.windowsNanos() < Reach.AGES
                ? new Layout(query.schema()).slot(shape.timeColumn())
                : null;
        reader = new BlockReader(query.schema(), memory);
        writer = new BlockWriter(query.schema(), memory);
        state = saved == null ? new State() : Json.decode(saved, State.class);
    }

    public void note(byte[] encoded) {
        for (Lack lack : Note.decode(encoded).lacks()) {
            state.lacks.removeIf(known -> known.tap() == lack.tap()
                    && known.isSilence() == lack.isSilence()
                    && known.fromNanos() >= lack.fromNanos()
                    && known.toNanos() <= lack.toNanos());
            state.lacks.add(lack);
        }
    }

    /** Takes rows that were released as the clock moved to this time. */
    public void accept(byte[] block, long clockNanos) {
        if (state.lacks.isEmpty()) {
            emit(block, "");
            return;
        }
        reader.forEachRow(block, (_, row) -> {
            String lacked = missingFrom(row, Math.min(LAST_NANOS, clockNanos));
            if (!lacked.equals(missing)) {
                writer.flush(rows -> emit(rows, missing));
                missing = lacked;
            }
            writer.add(row);
        });
        writer.flush(rows -> emit(rows, missing));
    }

    public void advance(long clockNanos) {
        if (clockNanos == Message.Beat.ENDED && state.clockNanos != clockNanos && !provisional) {
            outlet.accept(Result.END);
        }
        state.clockNanos = Math.max(state.clockNanos, clockNanos);
        long forgotten = state.clockNanos - reach.backNanos() - reach.partnersNanos() - shape.windowNanos();
        state.lacks.removeIf(lack -> lack.toNanos() < forgotten);
    }

    public byte[] save() {
        return Json.encode(state);
    }

    @Override
    public void close() {
        memory.close();
    }

    private void emit(byte[] block, String lacked) {
        if (!provisional || !lacked.isEmpty()) {
            outlet.accept(new Result(block, lacked, provisional));
        }
    }

    /** For a provisional row that no silence touches, none. */
    private String missingFrom(long row, long clockNanos) {
        long start = state.clockNanos - reach.windowsNanos();
        long end = clockNanos;
        if (time != null && !time.isNull(row)) {
            long nanos = time.lane(0).read(row) * shape.unitNanos();
            start = nanos + Math.min(0, shape.lagNanos());
            end = nanos + shape.lagNanos() + shape.windowNanos() + reach.overhangNanos();
        }
        BitSet lacked = new BitSet();
        boolean isHeld = false;
        for (Lack lack : state.lacks) {
            // A silence matters only if it lasted until the row's window closed.
            if (Math.min(lack.fromNanos(), LAST_NANOS - 1) - reach.partnersNanos() < end
                    && (lack.isSilence()
                            ? lack.toNanos() >= Math.min(end, clockNanos) - reach.partnersNanos()
                            : lack.toNanos() > start - reach.memoryNanos() - reach.partnersNanos())) {
                lacked.set(lack.tap());
                isHeld |= lack.isSilence();
            }
        }
        boolean isWanted = !provisional || (isHeld && end + reach.partnersNanos() > state.clockNanos);
        return isWanted && !lacked.isEmpty()
                ? lacked.stream().mapToObj(taps::get).collect(joining(","))
                : "";
    }
}
