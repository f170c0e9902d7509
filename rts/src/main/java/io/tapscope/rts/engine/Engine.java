package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.decode.Tunnels;
import io.tapscope.capture.field.Tally;
import io.tapscope.capture.source.InputChangedException;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.codegen.share.Twins;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.offload.Offloader;
import io.tapscope.offload.option.OffloadStatus;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.registry.routing.Pace;
import io.tapscope.registry.routing.Registry;
import io.tapscope.registry.routing.StreamManager;
import io.tapscope.registry.routing.Threads;
import io.tapscope.registry.tuple.TupleBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * The capture threads of one source, and the nodes behind them. Whoever constructs it is the high-level thread, and
 * only that thread calls it, unless a method says otherwise.
 */
public final class Engine implements AutoCloseable {
    /** Beyond this, holding a replay's windows open costs more than learning when they close. */
    private static final long MOST_HELD_BYTES = 192 << 20;

    private final Capture capture;
    private final int threads;
    private final boolean standing;
    private final boolean shares;
    private final Pace pace;
    private final Registry registry = new Registry();
    private final StreamManager streams;
    private final IdleStrategy idle;
    private final @Nullable Offloading offloading;
    private final List<CaptureThread> captures = new ArrayList<>();
    private final List<Thread> started = new ArrayList<>();
    private final List<Deployment> deployments = new CopyOnWriteArrayList<>();
    private final Queue<Incident> incidents = new ConcurrentLinkedQueue<>();
    private final Thread highLevel = Thread.currentThread();
    private Parameters values = Parameters.NONE;
    private boolean inStep;
    private volatile @Nullable Throwable crash;
    private volatile boolean finishing;
    private volatile boolean stopped;
    private volatile boolean wholeFrames;

    /** The queries of a {@code standing} engine can be edited, and their latency is measured. */
    public Engine(Capture capture, int mostThreads, boolean standing, boolean shares) {
        this.shares = shares;
        this.capture = capture;
        this.standing = standing;
        boolean live = capture.source().isLive();
        threads = live ? capture.usefulThreads() : Math.min(mostThreads, capture.usefulThreads());
        pace = live ? Pace.LIVE : standing ? Pace.PACED : Pace.REPLAY;
        streams = new StreamManager(registry, threads, pace);
        idle = StreamManager.newIdleStrategy(pace);
        for (int thread = 0; thread < threads; thread++) {
            captures.add(new CaptureThread(
                    this,
                    thread,
                    streams.writer(thread),
                    capture.newSieve(),
                    new Health(incidents),
                    thread == 0 ? capture.offloader() : null));
        }
        offloading = captures.getFirst().offloading;
    }

    /** The query that has this node, and those that it runs for as well. */
    public List<String> queriesOf(NodeEntry entry) {
        return Stream.concat(
                        Stream.of(entry.spec().query()),
                        deployments.stream()
                                .filter(query -> !standing && query.reliesOn(entry))
                                .map(Deployment::name))
                .toList();
    }

    /** Starts to capture, for these queries from the first packet on. Each comes after the one that it reads. */
    public void start(List<Deployment> queries) throws IOException {
        inStep = queries.stream().anyMatch(query -> query.plan().prefersStep());
        if (shares && !standing) {
            Twins twins = new Twins(queries.stream().map(Deployment::plan).toList());
            queries.forEach(query -> query.rely(twins));
        }
        Edit first = prepare(queries, List.of(), Parameters.NONE);
        send(first);
        if (offloading != null) {
            offloading.start(first);
        }
        queries.forEach(query -> query.registerHighLevel(streams, registry, standing));
        for (CaptureThread thread : captures) {
            started.add(Thread.ofPlatform()
                    .name("capture-" + started.size())
                    .daemon()
                    .uncaughtExceptionHandler((_, failure) -> {
                        crash = failure;
                        wake();
                    })
                    .start(() -> thread.run(capture.source())));
        }
    }

    /**
     * Adds queries, removes some that nobody reads, and changes parameters, all between two packets. {@code done} runs
     * when the high level has reached that point. Only one edit may be under way.
     */
    public void edit(List<Deployment> added, List<Deployment> removed, Parameters changed, Runnable done)
            throws IOException {
        send(prepare(added, removed, changed));
        streams.atNextMarker(atNanos -> {
            removed.forEach(this::unregister);
            if (!changed.values().isEmpty()) {
                streams.change(atNanos, new Command.Change(changed));
            }
            for (Deployment query : added) {
                query.registerHighLevel(streams, registry, standing);
                query.endReads(streams, input -> streams.hasEnded(input) || !input.isRunning());
            }
            fitSnapLength();
            done.run();
        });
        started.forEach(LockSupport::unpark);
    }

    /**
     * Gives a reader the rows that a query would give if the input ended at this point, and changes nothing. It counts
     * as an edit.
     *
     * @param done takes what went wrong, if anything
     */
    public void peek(Deployment query, Consumer<TupleBatch> reader, Consumer<@Nullable RuntimeException> done)
            throws IOException {
        send(new Edit(List.of(), List.of(), Parameters.NONE, null));
        streams.atNextMarker(_ -> {
            // What a decoder holds is no row yet.
            Set<String> decoders = deployments.stream()
                    .flatMap(Deployment::nodes)
                    .filter(node -> node.operation() instanceof Operation.Decode
                            || node.operation() instanceof Operation.Defragment)
                    .map(NodePlan::name)
                    .collect(Collectors.toSet());
            try {
                streams.peek(
                        requireNonNull(registry.find(query.name())),
                        node -> decoders.contains(node.name()),
                        Output.ofRows(reader));
                done.accept(null);
            } catch (RuntimeException failure) {
                done.accept(failure);
            }
        });
        started.forEach(LockSupport::unpark);
    }

    /** Does the high-level work that is waiting or, if there is none, sleeps for a moment. */
    public void work() {
        idle.idle(streams.route(pace == Pace.REPLAY && threads > 1 && (inStep || holdsMuch())));
        Throwable cause = crash;
        if (cause instanceof InputChangedException changed) {
            throw changed;
        }
        if (cause != null) {
            throw new IllegalStateException("a capture thread failed: " + cause, cause);
        }
    }

    /** Frees the state of the queries that have stopped. */
    public void freeStopped() {
        streams.freeStopped();
    }

    /** Whether every stream has ended or lost its last reader. */
    public boolean isFinished() {
        return streams.isFinished();
    }

    /** Ends the input here, so that the open windows report what they have. */
    public void finish() {
        announceFinish();
        Offloader offloader = capture.offloader();
        if (offloader != null && capture.source().isLive()) {
            offloader.stop();
        }
        capture.source().finish();
    }

    /** For any thread, ahead of {@link #finish}: an input that ends in between has been cut short all the same. */
    void announceFinish() {
        finishing = true;
    }

    /** Any thread may end the high-level thread's sleep. */
    public void wake() {
        LockSupport.unpark(highLevel);
    }

    /** Any thread may tell CaptureStats of rows that a subscriber missed. */
    public void noteSubscriberDrops(String query, long rows) {
        long now = capture.source().nowNanos();
        if (!finishing) {
            incidents.add(new Incident(Tally.SUBSCRIBER_DROPS, null, query, now, now, rows));
        }
    }

    /** Like the other accessors, this is for any thread. */
    public CaptureCounters counters() {
        CaptureCounters total = new CaptureCounters();
        captures.forEach(thread -> total.add(thread.counters));
        return total;
    }

    public List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>(capture.problems());
        if (counters().hasCutTunnelsShort) {
            String cause = "some nest deeper than the limit of " + Tunnels.MAX_DEPTH + ", and are read only that far";
            problems.add(new InputProblem("tunnels", -1, cause, false));
        }
        return problems;
    }

    public OffloadStatus offload() {
        Offloader offloader = capture.offloader();
        return offloader == null ? OffloadStatus.NONE : offloader.status();
    }

    public Registry registry() {
        return registry;
    }

    public int threads() {
        return threads;
    }

    /** False if a live capture cuts frames after their headers. */
    public boolean capturesWholeFrames() {
        return wholeFrames || pace != Pace.LIVE;
    }

    /** How full the fullest ring is, from 0 to 1. */
    public synchronized double ringFill() {
        return stopped ? 0 : streams.ringFill();
    }

    /** Discards what is still open. The source stays open. */
    @Override
    public void close() {
        synchronized (this) {
            stopped = true;
        }
        streams.stop();
        started.forEach(LockSupport::unpark);
        started.forEach(Threads::awaitEnd);
        streams.close();
    }

    long nowNanos() {
        return capture.source().nowNanos();
    }

    boolean isStanding() {
        return standing;
    }

    boolean isFinishing() {
        return finishing;
    }

    boolean isStopped() {
        return stopped;
    }

    /** Whether so many rows wait for the clock that a replay must go on in order of time. */
    boolean holdsMuch() {
        long queuedBytes = streams.queuedBytes();
        for (int i = 0; i < deployments.size(); i++) {
            Budget budget = deployments.get(i).budget();
            // State grows by doubling, which briefly takes three times its size.
            if (budget.usedBytes() + queuedBytes > Math.min(MOST_HELD_BYTES, budget.limitBytes() / 8)) {
                return true;
            }
        }
        return false;
    }

    private Edit prepare(List<Deployment> added, List<Deployment> removed, Parameters changed) throws IOException {
        List<Deployment> after = Stream.concat(deployments.stream(), added.stream())
                .filter(query -> !removed.contains(query))
                .toList();
        require(added);
        if (offloading != null && (started.isEmpty() || !added.isEmpty() || !removed.isEmpty())) {
            offloading.prepare(after, !added.isEmpty());
        }
        deployments.addAll(added);
        added.forEach(query -> query.registerLowLevel(streams, standing));
        Map<String, String> next = new HashMap<>(values.values());
        removed.forEach(query -> next.keySet().removeAll(query.ownParameters()));
        added.forEach(query -> next.putAll(query.parameters().values()));
        values = new Parameters(next).with(changed);
        return new Edit(added, removed, changed, Arrangement.of(after, values, shares, pace == Pace.LIVE));
    }

    private void send(Edit edit) throws IOException {
        if (offloading != null) {
            requireNonNull(capture.offloader()).pause();
        }
        captures.forEach(thread -> thread.enqueue(edit));
        edit.date(nowNanos());
    }

    private void require(List<Deployment> added) throws IOException {
        boolean whole = Stream.concat(deployments.stream(), added.stream()).anyMatch(Deployment::needsWholeFrames);
        capture.source().require(whole);
        wholeFrames = whole;
    }

    private void fitSnapLength() {
        try {
            require(List.of());
        } catch (IOException refused) {
            // Frames then stay whole, which costs time and no rows.
        }
    }

    private void unregister(Deployment query) {
        query.endReads(streams, input -> !streams.hasEnded(input) && input.isRunning());
        query.entries().reversed().forEach(streams::remove);
        streams.cancelChanges(query.ownParameters());
        deployments.remove(query);
    }
}
