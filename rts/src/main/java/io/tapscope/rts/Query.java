package io.tapscope.rts;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.generate.QuerySource;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.PlanText;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.engine.Deployment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
            query.compiled().check(set.parameters());
        }
    }

    /** Calls {@code action} with each row of the run. The row is valid only during that call. */
    public void subscribe(Consumer<Row> action) {
        Row row = new Row(schema());
        subscribeToBatches(new Receiver<>() {
            @Override
            public void accept(TupleBatch batch) {
                row.forEach(batch, action);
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

    /** The query that it names in FROM, which need not run for it: a selection is repeated instead. */
    @Nullable
    Query reads() {
        String name = Lineage.reads(plan.query().plan());
        return name == null ? null : set.named(name);
    }

    NamedQuery definition() {
        return plan.query();
    }

    List<Expr.Parameter> declared() {
        return plan.query().parameters();
    }

    /** The values that its own parameters have in a set, by name. */
    Map<String, String> valuesIn(Parameters parameters) {
        Map<String, String> values = new TreeMap<>();
        for (Expr.Parameter parameter : declared()) {
            String value = parameters.values().get(parameter.key());
            if (value != null) {
                values.put(parameter.name(), value);
            }
        }
        return values;
    }

    /** The name of the journal that it reads; null if it reads none. */
    @Nullable
    String journal() {
        return plan.nodes().getFirst().operation() instanceof Operation.Feed feed && !name().equals(CaptureStats.QUERY)
                ? feed.name()
                : null;
    }

    Deployment deployment(Budget budget, List<Deployment.Sink> sinks) {
        Set<String> keys = new HashSet<>();
        for (Query query = this; query != null; query = query.reads()) {
            query.declared().forEach(parameter -> keys.add(parameter.key()));
        }
        String journal = journal();
        Deployment.Feed feed = journal == null
                ? null
                : set.history().feed(journal, plan.nodes().getFirst().schema());
        return new Deployment(compiled(), budget, set.parameters().only(keys), sinks, feed);
    }

    CompiledQuery compiled() {
        if (compiled == null) {
            compiled = new CompiledQuery(new QuerySource(plan));
        }
        return compiled;
    }
}
