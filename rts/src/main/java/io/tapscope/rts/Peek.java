package io.tapscope.rts;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.state.FixedRows;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.engine.EngineThread;
import java.io.IOException;
import java.util.function.Consumer;

/** The value that a standing query's open windows had at one moment. */
public final class Peek {
    private static final long MOST_BYTES = 64 << 20;

    private final Schema schema;
    private final FixedRows rows;

    private Peek(Schema schema, FixedRows rows) {
        this.schema = schema;
        this.rows = rows;
    }

    static Peek at(StandingQuery query, EngineThread engine) throws IOException {
        String name = StandingQuery.shown(query.name());
        requireUnfailed(query);
        Plan plan = query.query.definition().plan();
        if (!Lineage.hasWindows(plan) && Lineage.steps(plan).stream().noneMatch(Plan.Updates.class::isInstance)) {
            throw new QueryException(name + " has no window, and gives each row at once; watch it instead");
        }
        Layout layout = new Layout(query.query.schema());
        try (Allocator allocator = new Allocator(Budget.unlimited())) {
            RowStore gathered = new RowStore(layout, allocator);
            engine.peek(query.deployment, batch -> {
                gathered.addAll(batch);
                if ((long) gathered.size() * layout.rowBytes()
                                + gathered.strings().usedBytes()
                        > MOST_BYTES) {
                    throw new LimitException("it has over 64 MiB of rows; peek at a query that reads it with a LIMIT");
                }
            });
            // The packets that it had to catch up with may have made it fail, and then it has shown nothing.
            requireUnfailed(query);
            return new Peek(query.query.schema(), new FixedRows(layout, gathered));
        } catch (LimitException limit) {
            throw new QueryException("cannot peek at " + name + ": " + limit.getMessage());
        }
    }

    public Schema schema() {
        return schema;
    }

    /** A row is valid only during the call. */
    public void forEach(Consumer<Row> action) {
        Row row = new Row(schema);
        forEachBatch(batch -> row.forEach(batch, action));
    }

    /** For sinks that read rows in place, by the {@link Layout} of the schema. */
    public void forEachBatch(Consumer<TupleBatch> action) {
        rows.forEachBatch(action);
    }

    private static void requireUnfailed(StandingQuery query) {
        String failure = query.failure();
        if (failure != null) {
            throw new QueryException("query " + StandingQuery.shown(query.name()) + " has stopped: " + failure);
        }
    }
}
