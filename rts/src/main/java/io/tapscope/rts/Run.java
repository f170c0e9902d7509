package io.tapscope.rts;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.decode.SkipReason;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.routing.Registry;
import io.tapscope.registry.routing.StreamManager;
import io.tapscope.registry.routing.Threads;
import io.tapscope.registry.tuple.TupleBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** Wires the wanted queries into the registry, starts the capture threads, and is itself the high-level thread. */
final class Run {
    /** A larger low-level table saves few evictions and leaves the processor's caches. */
    private static final long MAX_TABLE_BYTES = 48 << 20;

    private final PacketSource source;
    private final AtomicBoolean stopRequested;
    private final Set<Query> wanted = new LinkedHashSet<>();
    private final Registry registry = new Registry();
    private final StreamManager streams;
    private final int threads;
    private final long bytesPerQuery;
    private final List<Budget> budgets = new ArrayList<>();
    private final Map<NodeEntry, Node.Factory<PacketBatch>> lowLevel = new LinkedHashMap<>();
    private final List<CaptureThread> captures = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> crash = new AtomicReference<>();

    Run(PacketSource source, Settings settings, Queries queries, AtomicBoolean stopRequested) {
        this.source = source;
        this.stopRequested = stopRequested;
        queries.all().stream().filter(query -> !query.subscribers().isEmpty()).forEach(this::want);
        if (wanted.isEmpty()) {
            throw new IllegalStateException("no query has a subscriber");
        }
        threads = Math.min(settings.threads(), source.usefulThreads());
        bytesPerQuery = settings.memoryBytes() / wanted.size();
        streams = new StreamManager(registry, threads);
    }

    Summary execute() {
        long startNanos = System.nanoTime();
        List<Thread> started = new ArrayList<>();
        try {
            wanted.forEach(this::register);
            for (int thread = 0; thread < threads; thread++) {
                started.add(startCapture(thread));
            }
            IdleStrategy idle = StreamManager.newIdleStrategy();
            while (!streams.isFinished()
                    && !stopRequested.get()
                    && !Thread.currentThread().isInterrupted()) {
                idle.idle(streams.route());
            }
        } finally {
            streams.stop();
            started.forEach(Threads::awaitEnd);
            streams.close();
        }
        Throwable cause = crash.get();
        if (cause != null || Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException(
                    cause == null ? "the run was interrupted" : "a capture thread failed: " + cause, cause);
        }
        return summary(Duration.ofNanos(System.nanoTime() - startNanos));
    }

    private void want(Query query) {
        Query upstream = query.upstream();
        if (upstream != null) {
            want(upstream);
        }
        wanted.add(query);
    }

    private void register(Query query) {
        CompiledQuery compiled = query.compiled();
        Budget budget = new Budget(bytesPerQuery);
        budgets.add(budget);
        for (NodePlan node : compiled.plan().nodes()) {
            NodePlan.Upstream input = node.input();
            if (input == null) {
                long tableBytes = Math.min(MAX_TABLE_BYTES, bytesPerQuery / 8 / threads);
                lowLevel.put(
                        streams.addLowLevel(node.name(), query.name(), node.schema(), budget),
                        compiled.lowLevel(node, tableBytes));
            } else {
                streams.addHighLevel(
                        node.name(),
                        query.name(),
                        node.schema(),
                        budget,
                        entry(input.name()),
                        context -> compiled.highLevel(node, context));
            }
        }
        for (int i = 0; i < query.subscribers().size(); i++) {
            Node<TupleBatch> node = new Subscription(query.subscribers().get(i));
            streams.addHighLevel(
                    query.name() + "#out" + (i + 1),
                    query.name(),
                    query.schema(),
                    budget,
                    entry(query.name()),
                    _ -> node);
        }
    }

    private Thread startCapture(int thread) {
        boolean readsIp =
                wanted.stream().anyMatch(query -> query.compiled().plan().readsIp());
        Supplier<List<NodeInstance<PacketBatch>>> instantiate = () -> lowLevel.entrySet().stream()
                .map(node -> streams.instantiate(node.getKey(), thread, node.getValue()))
                .toList();
        captures.add(new CaptureThread(source, instantiate, budgets, readsIp));
        return Thread.ofPlatform()
                .name("capture-" + thread)
                .daemon()
                .uncaughtExceptionHandler((_, failure) -> {
                    crash.compareAndSet(null, failure);
                    stopRequested.set(true);
                })
                .start(captures.getLast());
    }

    private NodeEntry entry(String name) {
        return requireNonNull(registry.find(name));
    }

    private Summary summary(Duration elapsed) {
        Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
        for (SkipReason reason : SkipReason.values()) {
            skipped.put(
                    reason,
                    captures.stream()
                            .mapToLong(capture -> capture.skipped(reason))
                            .sum());
        }
        List<Summary.Failure> failures = new ArrayList<>();
        List<Summary.NodeSummary> nodes = new ArrayList<>();
        for (NodeEntry entry : registry.entries()) {
            RuntimeException failure = entry.failure();
            if (failure != null) {
                failures.add(new Summary.Failure(entry.query(), failure));
            }
            nodes.add(new Summary.NodeSummary(
                    entry.name(), entry.query(), lowLevel.containsKey(entry), entry.counters()));
        }
        return new Summary(
                captures.stream().mapToLong(CaptureThread::packets).sum(),
                captures.stream().mapToLong(CaptureThread::bytes).sum(),
                skipped,
                source.problems(),
                failures,
                nodes,
                threads,
                budgets.stream().mapToLong(Budget::peakBytes).sum(),
                elapsed);
    }

    /** A subscriber is a node too, so that its failure stops only what nobody else reads. */
    private record Subscription(Receiver<TupleBatch> subscriber) implements Node<TupleBatch> {
        @Override
        public void accept(TupleBatch batch) {
            subscriber.accept(batch);
        }

        @Override
        public void accept(Command command) {
            subscriber.accept(command);
        }
    }
}
