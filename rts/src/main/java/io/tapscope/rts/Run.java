package io.tapscope.rts;

import io.tapscope.capture.source.InputProblem;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.engine.Capture;
import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.engine.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the queries that have subscribers over one source. Its caller is the high-level thread. */
final class Run {
    private final Capture capture;
    private final Settings settings;
    private final Queries queries;
    private final RunSinks sinks;
    private final Set<Query> wanted = new LinkedHashSet<>();

    /** What other threads can ask of a run. */
    static final class Requests {
        volatile boolean finish;
        volatile boolean stop;
        volatile @Nullable Supplier<Summary> soFar;
    }

    Run(Capture capture, Settings settings, Queries queries, RunSinks sinks) {
        this.sinks = sinks;
        this.capture = capture;
        this.settings = settings;
        this.queries = queries;
        queries.all().forEach(query -> sinks.fit(query, settings));
        queries.all().stream()
                .filter(query -> !query.subscribers().isEmpty() || sinks.serves(query))
                .forEach(query -> wanted.addAll(query.closure(Query::upstream)));
        wanted.forEach(Query::requireLocalInputs);
        if (wanted.isEmpty()) {
            throw new IllegalStateException("no query has a subscriber");
        }
    }

    /** Each comes after those that it reads. */
    Set<Query> queries() {
        return wanted;
    }

    Summary execute(@Nullable Duration duration, Requests requests, Runnable ready, boolean reloads)
            throws IOException {
        List<InputProblem> refusals = new CopyOnWriteArrayList<>();
        long startNanos = System.nanoTime();
        Budgets budgets = Budgets.ofRun(settings);
        Function<Query, Budget> budgetOf = budgets.inRun(wanted);
        List<Deployment> deployments = new ArrayList<>();
        for (Query query : wanted) {
            List<Deployment.Sink> readers = new ArrayList<>(sinks.attach(query, budgets.spillDirectory()));
            query.subscribers().forEach(subscriber -> readers.add((_, _) -> new Subscription(subscriber)));
            deployments.add(query.deployment(budgetOf.apply(query), readers));
        }
        Engine engine = new Engine(capture, budgets.threads(wanted), false, settings.sharing());
        try (engine;
                var _ = reloads
                        ? new Reloader(
                                queries.surroundings().library(),
                                notice -> refusals.add(new InputProblem("a table", -1, notice, false)))
                        : null) {
            engine.start(deployments);
            requests.soFar = () -> Summary.of(engine, List.of(), List.of(), budgets.peakBytes(), startNanos);
            ready.run();
            long readyNanos = System.nanoTime();
            long longestNanos = duration == null ? Long.MAX_VALUE : duration.toNanos();
            while (!engine.isFinished() && !requests.stop) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new IllegalStateException("the run was interrupted");
                }
                if (requests.finish || System.nanoTime() - readyNanos >= longestNanos) {
                    engine.finish();
                }
                engine.work();
            }
        }
        refusals.addAll(queries.history().problems());
        return Summary.of(engine, refusals, sinks.finish(), budgets.peakBytes(), startNanos);
    }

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
