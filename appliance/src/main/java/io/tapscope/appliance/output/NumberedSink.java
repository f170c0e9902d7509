package io.tapscope.appliance.output;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Puts each row's position in a column before the others. */
public final class NumberedSink implements RowSink, AutoCloseable {
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final LongSupplier position;
    private final Layout layout;
    private final int columns;
    private final RowBuffer numbered;
    private final RowSink sink;

    /** As a batch arrives, {@code position} tells that of its first row. */
    public NumberedSink(Schema schema, LongSupplier position, Function<Schema, RowSink> sinkOf) {
        String name = "position";
        while (schema.names().stream().anyMatch(name::equalsIgnoreCase)) {
            name = "_" + name;
        }
        List<Column> all = new ArrayList<>(schema.columns());
        all.addFirst(new Column(name, Type.INT, false, Long.SIZE, Ordering.NONE));
        this.position = position;
        layout = new Layout(schema);
        columns = schema.size();
        numbered = new RowBuffer(new Schema(all, 0), memory);
        sink = sinkOf.apply(new Schema(all, 0));
    }

    @Override
    public void accept(TupleBatch batch) {
        long first = position.getAsLong();
        for (int i = 0; i < batch.size(); i++) {
            numbered.add();
            numbered.set(0, first + i);
            for (int column = 0; column < columns; column++) {
                numbered.copy(column + 1, layout.slot(column), batch.row(i));
            }
        }
        sink.accept(numbered.take());
    }

    @Override
    public void accept(Command command) {
        sink.accept(command);
    }

    @Override
    public void flush() {
        sink.flush();
    }

    @Override
    public void close() {
        memory.close();
    }
}
