package io.tapscope.registry.tuple;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/** Gathers rows that a node puts together from the rows that it holds, and sends them on in batches. */
public final class RowWriter {
    private final Consumer<TupleBatch> output;
    private final TupleBatch batch;
    private final long rows;
    private final int rowBytes;
    private int size;

    public RowWriter(Schema schema, Allocator allocator, Consumer<TupleBatch> output) {
        Layout layout = new Layout(schema);
        this.output = output;
        batch = new TupleBatch(layout);
        rowBytes = layout.rowBytes();
        rows = allocator.allocate((long) Batch.CAPACITY * rowBytes);
    }

    /** Where to write the next row. The strings that it points at must last until it is sent. */
    public long next() {
        if (size == Batch.CAPACITY) {
            flush();
        }
        return rows + (long) size++ * rowBytes;
    }

    public void flush() {
        int count = size;
        size = 0;
        if (count > 0) {
            output.accept(batch.wrap(rows, count));
        }
    }
}
