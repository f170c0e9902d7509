package io.tapscope.rts;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.Consumer;

/** A row of a query's result. */
public final class Row extends RowView {
    Row(Schema schema) {
        super(schema);
    }

    /** Shows each row of a batch in turn. */
    void forEach(TupleBatch batch, Consumer<Row> action) {
        try {
            for (int i = 0; i < batch.size(); i++) {
                at(batch.row(i));
                action.accept(this);
            }
        } finally {
            at(0);
        }
    }
}
