package io.tapscope.rts;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.generate.QuerySource;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.Shapes;
import io.tapscope.codegen.split.NodePlan;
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
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.sink.Sink;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that has been checked and planned. It runs if it has a subscriber, or if a query that runs reads it. */
public final class Query {
    private final QueryPlan whole;
    private final Queries set;
    private final List<Receiver<TupleBatch>> subscribers = new ArrayList<>();
    private final List<String> addedSinks = new ArrayList<>();
    private @Nullable CompiledQuery compiled;

    /** What runs here: the whole, or a tap's share. */
    private QueryPlan plan;

    private @Nullable Distributed tapped;

    /** A sink's thread asks for the shape with each batch. */
    private volatile @Nullable Shaped shaped;

    private record Shaped(Parameters values, Shape shape) {}

    Query(QueryPlan plan, Queries set) {
        whole = plan;
        this.plan = plan;
        this.set = set;
    }

    public String name() {
        return plan.name();
    }

    public Schema schema() {
        return plan.schema();
    }

    /** Which columns are its time, its keys and its measures, with the parameters that it has now. */
    public Shape shape() {
        if (tapped != null) {
            return new Shape(-1, 0, 0, 0, 0, false, List.of(0), List.of(1));
        }
        Parameters values = set.parameters();
        Shaped known = shaped;
        if (known == null || !known.values.equals(values)) {
            known = new Shaped(values, Shapes.of(definition().plan(), values));
            shaped = known;
        }
        return known.shape;
    }

    /** Whether it gives rows and frees its state as it goes, so that its input need never end. */
    public boolean isStanding() {
        return Lineage.isStanding(definition().plan());
    }

    /** The low-level and high-level nodes, with their schemas and orderings. */
    public String explain() {
        return PlanText.of(plan);
    }

    /**
     * How it runs over many taps.
     *
     * @throws QueryException with the reason, if it cannot
     */
    public Distributed distribute() {
        return new Distributed(this, set);
    }

    /** The generated Java, under a comment with the query and its schema. */
    public String generatedSource() {
        return generate().annotated();
    }

    /**
     * Compiles this query and those that it reads. Subscribing does so too.
     *
     * @throws QueryException if a parameter has no value, or an unfit one
     */
    public void compile() {
        closure(Query::upstream).forEach(query -> query.compiled().check(set.parameters()));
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

    /** The texts of its sinks: those of its DEFINE block, and then those that were added. */
    public List<String> sinks() {
        return Stream.concat(definition().service().sinks().stream().map(Statement.Option::value), addedSinks.stream())
                .distinct()
                .toList();
    }

    /** As if its DEFINE block had this sink too. */
    public void addSink(String text) {
        addedSinks.add(text);
    }

    List<String> addedSinks() {
        return List.copyOf(addedSinks);
    }

    /** If a sink is a cluster, the query becomes a tap's share of itself, and its rows the messages for that. */
    void fitTo(Sink.Factory factory, Settings settings) {
        if (tapped != null || sinks().stream().noneMatch(factory::isCluster)) {
            return;
        }
        if (!subscribers.isEmpty() || sinks().size() > 1) {
            throw new QueryException(definition().span(), whereRowsAre() + "; give it no other sink or output here");
        }
        Distributed share = distribute();
        if (!parameters().values().isEmpty()) {
            share.requireFitInCluster(parameters());
        }
        tapped = share;
        plan = tapped.onTap(set.newTapRun(settings));
        compiled = null;
    }

    /** Throws a {@link QueryException} if it reads a query whose rows arise elsewhere. */
    void requireLocalInputs() {
        for (Query upstream : upstream()) {
            if (upstream.tapped != null) {
                throw new QueryException(
                        definition().span(), upstream.whereRowsAre() + ", so they cannot be read here");
            }
        }
    }

    /** Throws a {@link QueryException} if it is a tap's share, and it or its cluster could not follow this change. */
    void requireChangeable(Parameters changed) {
        if (tapped != null && changed.hasAnyOf(parameters().values().keySet())) {
            tapped.requireChangeable(changed);
            tapped.requireFitInCluster(parameters().with(changed));
        }
    }

    private String whereRowsAre() {
        return name() + " is finished by a cluster, and its rows arise there";
    }

    /** Throws a {@link QueryException} if one of its sinks is wrong, or they exclude each other. */
    void checkSinks(Sink.Factory factory) {
        sinks().forEach(text -> makeSink(text, schema(), factory));
        try {
            factory.requireCompatible(sinks());
        } catch (IllegalArgumentException conflict) {
            throw new QueryException(definition().span(), String.valueOf(conflict.getMessage()));
        }
    }

    /** Makes one of its sinks, for batches of this schema. A refusal points at the declaration. */
    Sink makeSink(String text, Schema rows, Sink.Factory factory) {
        Sink.Subject subject = new Sink.Subject(
                name(),
                rows,
                Shapes.of(definition().plan(), Parameters.NONE),
                () -> shape().ownWindowNanos(),
                tapped == null ? null : tapped.publication());
        try {
            return factory.make(text, subject);
        } catch (IllegalArgumentException unfit) {
            String cause = String.valueOf(unfit.getMessage());
            throw definition().service().sinks().stream()
                    .filter(option -> option.value().equals(text))
                    .findFirst()
                    .map(option -> new QueryException(option.span(), cause))
                    .orElseGet(() -> new QueryException(cause));
        }
    }

    List<Receiver<TupleBatch>> subscribers() {
        return subscribers;
    }

    /** The queries whose running output this one reads. */
    List<Query> upstream() {
        return plan.reads().stream().map(set::named).toList();
    }

    List<Query> wholeUpstream() {
        return whole.reads().stream().map(set::named).toList();
    }

    QueryPlan wholePlan() {
        return whole;
    }

    /** The queries that it names in FROM, which need not run for it: a selection is repeated instead. */
    List<Query> reads() {
        return Lineage.reads(plan.query().plan()).stream().map(set::named).toList();
    }

    /** This query and all that it depends on in some way, each after those that it does. */
    Set<Query> closure(Function<Query, List<Query>> dependencies) {
        Set<Query> found = new LinkedHashSet<>();
        collect(dependencies, found);
        return found;
    }

    /** Whether a node of its own reads packets or a feed. */
    boolean needsInput() {
        return plan.nodes().stream().anyMatch(node -> node.inputs().isEmpty() && rowsOf(node) == null);
    }

    QueryPlan plan() {
        return plan;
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

    /** The values of its parameters, and of those of the queries that it reads. */
    Parameters parameters() {
        Set<String> keys = new HashSet<>();
        closure(Query::reads).forEach(query -> query.declared().forEach(parameter -> keys.add(parameter.key())));
        return set.parameters().only(keys);
    }

    Deployment deployment(Budget budget, List<Deployment.Sink> sinks) {
        return new Deployment(compiled(), budget, parameters(), sinks, this::rowsOf);
    }

    /** The journal or table that a low-level node gives; null if it reads the source. */
    private Deployment.@Nullable Feed rowsOf(NodePlan node) {
        return switch (node.operation()) {
            case Operation.Feed feed
            when !name().equals(CaptureStats.QUERY) -> set.history().feed(feed.name(), node.schema());
            case Operation.TableRows rows ->
                (output, _) -> rows.table().rows().get().forEachBatch(output);
            default -> null;
        };
    }

    private void collect(Function<Query, List<Query>> dependencies, Set<Query> found) {
        if (!found.contains(this)) {
            dependencies.apply(this).forEach(other -> other.collect(dependencies, found));
            found.add(this);
        }
    }

    private QuerySource generate() {
        return new QuerySource(plan, set.areMany(), set.mostEarlyWindows());
    }

    CompiledQuery compiled() {
        if (compiled == null) {
            compiled = new CompiledQuery(generate(), set.classes());
        }
        return compiled;
    }
}
