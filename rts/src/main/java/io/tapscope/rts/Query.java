package io.tapscope.rts;

import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.generate.QuerySource;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.split.PlanText;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query that has been checked and planned. It runs if it has a subscriber, or if a query that runs reads it. */
public final class Query {
    private final QueryPlan plan;
    private final Queries set;
    private final List<Receiver<TupleBatch>> subscribers = new ArrayList<>();
    private @Nullable CompiledQuery compiled;

    Query(QueryPlan plan, Queries set) {
        this.plan = plan;
        this.set = set;
    }

    public String name() {
        return plan.name();
    }

    public Schema schema() {
        return plan.schema();
    }

    /** The low-level and high-level nodes, with their schemas and orderings. */
    public String explain() {
        return PlanText.of(plan);
    }

    /** The generated Java, under a comment with the query and its schema. */
    public String generatedSource() {
        return new QuerySource(plan).annotated();
    }

    /**
     * Compiles this query and those that it reads. Subscribing does so too.
     *
     * @throws QueryException if a parameter has no value, or an unfit one
     */
    public void compile() {
        for (Query query = this; query != null; query = query.upstream()) {
            query.compiled();
        }
    }

    /** Calls {@code action} with each row of the run. The row is valid only during that call. */
    public void subscribe(Consumer<Row> action) {
        Row row = new Row(schema());
        subscribeToBatches(new Receiver<>() {
            @Override
            public void accept(TupleBatch batch) {
                try {
                    for (int i = 0; i < batch.size(); i++) {
                        action.accept(row.at(batch.row(i)));
                    }
                } finally {
                    row.at(0);
                }
            }

            @Override
            public void accept(Command command) {}
        });
    }

    /** For sinks that read rows in place, by the {@link Layout} of the schema, and want heartbeats and the end. */
    public void subscribeToBatches(Receiver<TupleBatch> receiver) {
        compile();
        subscribers.add(receiver);
    }

    List<Receiver<TupleBatch>> subscribers() {
        return subscribers;
    }

    /** The query whose running output this one reads. */
    @Nullable
    Query upstream() {
        String name = plan.reads();
        return name == null ? null : set.named(name);
    }

    CompiledQuery compiled() {
        if (compiled == null) {
            compiled = new CompiledQuery(new QuerySource(plan), set.parameters());
        }
        return compiled;
    }
}
