package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Shedding;
import io.tapscope.codegen.share.Candidate;
import io.tapscope.codegen.share.Twins;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.routing.LowLevelNode;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.routing.NodeSpec;
import io.tapscope.registry.routing.Registry;
import io.tapscope.registry.routing.RingWriter;
import io.tapscope.registry.routing.StreamManager;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled query, with what it needs to run and, once it does, its nodes. */
public final class Deployment {
    /** A larger low-level table saves few evictions and leaves the processor's caches. */
    static final long MAX_TABLE_BYTES = 48 << 20;

    private final CompiledQuery compiled;
    private final String text;
    private final Budget budget;
    private final Parameters parameters;
    private final Set<String> keyParameters;
    private final List<Sink> sinks;
    private final Function<NodePlan, @Nullable Feed> feeds;
    private final boolean hasWindows;
    private final boolean needsWholeFrames;
    private final List<NodeEntry> entries = new CopyOnWriteArrayList<>();
    private final Map<String, LowLevelNode> lowLevel = new HashMap<>();
    private final List<Candidate> candidates = new ArrayList<>();
    private Twins twins = Twins.NONE;

    /** Takes the rows of a query. It is a node too, so that its failure stops only what nobody else reads. */
    @FunctionalInterface
    public interface Sink {
        /** As rows arrive, {@code clockNanos} tells the time that the stream is moving to. */
        Node<TupleBatch> open(NodeContext context, LongSupplier clockNanos);
    }

    /** Stored rows that a query reads instead of packets. */
    @FunctionalInterface
    public interface Feed {
        void replay(Consumer<TupleBatch> output, BooleanSupplier wanted);
    }

    /** The {@code parameters} include those of the queries that it reads. */
    public Deployment(
            CompiledQuery compiled,
            Budget budget,
            Parameters parameters,
            List<Sink> sinks,
            Function<NodePlan, @Nullable Feed> feeds) {
        this.compiled = compiled;
        text = plan().query().span().text();
        this.budget = budget;
        this.parameters = parameters;
        this.sinks = sinks;
        this.feeds = feeds;
        keyParameters = parameters.values().isEmpty()
                ? Set.of()
                : Lineage.keyParameters(plan().query().plan());
        hasWindows = Lineage.hasWindows(plan().query().plan()) && !isCaptureStats();
        needsWholeFrames = plan().needsWholeFrames()
                || Exprs.parts(shedding().kept()).stream()
                        .anyMatch(part -> part instanceof Expr.PacketField packet
                                && packet.field().needsWholeFrame());
    }

    public String name() {
        return plan().name();
    }

    public Budget budget() {
        return budget;
    }

    /** Each comes after the one that it reads. Any thread may ask. */
    public List<NodeEntry> entries() {
        return List.copyOf(entries);
    }

    QueryPlan plan() {
        return compiled.plan();
    }

    CompiledQuery compiled() {
        return compiled;
    }

    /** The values at its start. */
    Parameters parameters() {
        return parameters;
    }

    boolean hasWindows() {
        return hasWindows;
    }

    boolean needsWholeFrames() {
        return needsWholeFrames;
    }

    boolean isCaptureStats() {
        return name().equals(CaptureStats.QUERY);
    }

    boolean readsQuery() {
        return !plan().reads().isEmpty();
    }

    boolean restartsAt(Parameters changed) {
        return changed.hasAnyOf(keyParameters);
    }

    Set<String> ownParameters() {
        return plan().query().parameters().stream().map(Expr.Parameter::key).collect(Collectors.toSet());
    }

    Shedding shedding() {
        return plan().query().service().shedding();
    }

    /** Leaves out the nodes that another query runs for it. This must come before it is registered. */
    void rely(Twins among) {
        twins = among;
    }

    /** Whether this node of another query runs in place of one of its own. */
    boolean reliesOn(NodeEntry entry) {
        return !entries.contains(entry)
                && plan().nodes().stream()
                        .anyMatch(node -> twins.original(node.name()).equals(entry.name()));
    }

    /** The nodes that it runs itself. */
    Stream<NodePlan> nodes() {
        return plan().nodes().stream().filter(twins::runs);
    }

    /** Its low-level nodes, once they are registered. */
    List<Candidate> candidates() {
        return candidates;
    }

    /** The most that each of its low-level tables may take. */
    long tableBytes(int threads) {
        return Math.min(MAX_TABLE_BYTES, budget.limitBytes() / 8 / threads / lowLevel.size());
    }

    /** Comes first, so that the capture threads can make their instances. */
    void registerLowLevel(StreamManager streams, boolean timed) {
        nodes().filter(node -> node.inputs().isEmpty()).forEach(node -> {
            LowLevelNode registered = streams.addLowLevel(spec(node.name(), node.schema(), parameters, timed));
            lowLevel.put(node.name(), registered);
            candidates.add(Candidate.of(node));
            entries.add(registered.entry());
        });
    }

    void registerHighLevel(StreamManager streams, Registry registry, boolean timed) {
        Parameters values = parameters;
        for (String read : plan().reads()) {
            // A change to a query that this one reads may still be waiting for the clock.
            values = values.updated(find(read, registry).parameters());
        }
        for (NodePlan node : nodes().toList()) {
            if (!node.inputs().isEmpty()) {
                List<NodeEntry> inputs = node.inputs().stream()
                        .map(input -> find(input.name(), registry))
                        .toList();
                entries.add(streams.addHighLevel(
                        spec(node.name(), node.schema(), values, timed), inputs, compiled.highLevel(node)));
            }
        }
        NodeEntry input = find(name(), registry);
        LongSupplier clock = streams.clockOf(input);
        for (int i = 0; i < sinks.size(); i++) {
            Sink sink = sinks.get(i);
            entries.add(streams.addHighLevel(
                    spec(name() + "#out" + (i + 1), plan().schema(), values, timed),
                    List.of(input),
                    context -> sink.open(context, clock)));
        }
    }

    /** Ends the inputs that come from other queries and pass a test. */
    void endReads(StreamManager streams, Predicate<NodeEntry> ends) {
        entries.forEach(entry -> streams.end(entry, input -> !entries.contains(input) && ends.test(input)));
    }

    /** One capture thread's instances of the low-level nodes. */
    List<NodeInstance<Batch>> instantiate(int thread, int threads, RingWriter ring, Health health) {
        return candidates.stream()
                .map(node -> instantiate(node.node(), thread, threads, ring, health))
                .toList();
    }

    /** One more instance of a low-level node, for rows that come from a program. */
    NodeInstance<TupleBatch> instantiate(NodePlan node, Node.Factory<TupleBatch> factory, RingWriter ring) {
        return requireNonNull(lowLevel.get(node.name())).instantiate(factory, ring);
    }

    private NodeInstance<Batch> instantiate(NodePlan plan, int thread, int threads, RingWriter ring, Health health) {
        LowLevelNode node = requireNonNull(lowLevel.get(plan.name()));
        if (isCaptureStats()) {
            return node.instantiate(context -> new HealthNode(health, context), ring);
        }
        Feed rows = feeds.apply(plan);
        if (rows != null) {
            return node.instantiate(
                    context ->
                            new FeedNode(thread == 0 ? rows : (_, _) -> {}, node.entry()::isRunning, context.output()),
                    ring);
        }
        return node.instantiate(compiled.lowLevel(plan, tableBytes(threads)), ring);
    }

    private NodeEntry find(String node, Registry registry) {
        return requireNonNull(registry.find(twins.original(node)));
    }

    private NodeSpec spec(String node, Schema schema, Parameters values, boolean timed) {
        return new NodeSpec(node, name(), text, schema, budget, values, keyParameters, timed ? new Latencies() : null);
    }

    /** Gives all of its rows when the packets end, so no clock has a say over them. */
    private record FeedNode(Feed feed, BooleanSupplier wanted, Output output) implements Node<Batch> {
        @Override
        public void accept(Batch batch) {}

        @Override
        public void accept(Command command) {
            if (command instanceof Command.End) {
                feed.replay(output::accept, wanted);
                output.accept(command);
            }
        }
    }
}
