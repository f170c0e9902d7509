package io.tapscope.appliance.sink;

import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.sink.Sink;
import org.jspecify.annotations.Nullable;

/** The time of a query's rows: that of its time column, or else of its packet, or else when it gave them. */
final class RowTimes {
    private final Shape shape;
    private final @Nullable Slot slot;

    RowTimes(Sink.Subject subject) {
        shape = subject.shape();
        Schema schema = subject.schema();
        int column = shape.hasTime() ? shape.timeColumn() : PacketRecord.columnIn(schema);
        slot = column < 0 ? null : new Layout(schema).slot(column);
    }

    long of(long row, long clockNanos) {
        if (slot == null || slot.isNull(row)) {
            return clockNanos;
        }
        long value = slot.lane(0).read(row);
        if (shape.hasTime()) {
            return value * shape.unitNanos();
        }
        return slot.lane(1).read(row) < PacketRecord.FRAME_OFFSET ? clockNanos : PacketRecord.nanos(value);
    }

    /** Where its window begins: a time column that is ahead of the clock tells the end. */
    long startOf(long row, long clockNanos) {
        return of(row, clockNanos) + Math.min(0, shape.lagNanos());
    }

    /** How long the time of a row lasts: a window, or one unit of its column. */
    long windowNanos() {
        return shape.hasTime() ? shape.windowNanos() : 0;
    }

    /** When the stream has this clock, the time of the last window that has come. */
    long latest(long clockNanos) {
        return settled(clockNanos) - windowNanos();
    }

    /** When the stream has this clock, all rows of an earlier time have come. */
    long settled(long clockNanos) {
        return shape.hasTime()
                ? Math.min(
                        floor(clockNanos, windowNanos()) - shape.lagNanos(),
                        floor(clockNanos - shape.lagNanos(), windowNanos()))
                : clockNanos;
    }

    /** Whether a row of this time, given at this clock, came before its window had ended. */
    boolean isEarly(long nanos, long clockNanos) {
        return shape.hasTime() && nanos >= settled(clockNanos);
    }

    static long floor(long nanos, long stepNanos) {
        return nanos - Math.floorMod(nanos, stepNanos);
    }
}
