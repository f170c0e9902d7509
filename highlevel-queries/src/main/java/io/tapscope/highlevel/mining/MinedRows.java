package io.tapscope.highlevel.mining;

import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/** Writes the rows of a tick, each from left to right. A number that is not finite becomes NULL. */
final class MinedRows {
    private final Schema schema;
    private final RowBuffer rows;
    private final StringArena strings;
    private final Output output;
    private long tick;
    private double ticksPerStep;
    private int column;

    MinedRows(Schema schema, NodeContext context) {
        this.schema = schema;
        rows = new RowBuffer(schema, context.allocator());
        strings = new StringArena(context.allocator());
        output = context.output();
    }

    MinedRows at(long newTick, double newTicksPerStep) {
        tick = newTick;
        ticksPerStep = newTicksPerStep;
        return this;
    }

    /** Starts a row with the tick and a key. */
    MinedRows begin(Series series) {
        if (rows.isFull()) {
            flush();
        }
        rows.add();
        column = 0;
        return integer(tick).key(series);
    }

    MinedRows key(Series series) {
        series.key().write(rows, column, schema.column(column).type(), strings);
        column++;
        return this;
    }

    MinedRows integer(long value) {
        rows.set(column++, value);
        return this;
    }

    MinedRows number(double value) {
        if (Double.isFinite(value)) {
            // Adding zero turns a negative zero into the ordinary one.
            rows.set(column, Double.doubleToRawLongBits(value + 0.0));
        }
        column++;
        return this;
    }

    /** A number of steps, as an integer in the unit of the ticks. */
    MinedRows wholeTicks(long steps) {
        return integer(Math.round(steps * ticksPerStep));
    }

    /** The same as a float. */
    MinedRows ticks(double steps) {
        return number(steps * ticksPerStep);
    }

    void flush() {
        TupleBatch batch = rows.take();
        if (batch.size() > 0) {
            output.accept(batch);
            strings.clear();
        }
    }
}
