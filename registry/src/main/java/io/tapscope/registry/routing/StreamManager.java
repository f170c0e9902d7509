package io.tapscope.registry.routing;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.SleepingIdleStrategy;

/**
 * Registers nodes and routes their tuples: through a ring from each capture thread to the high-level thread, and by
 * plain calls from there on, unless the {@link Scheduler} holds them back. Every method is for the high-level thread,
 * which also constructs it.
 */
public final class StreamManager implements AutoCloseable {
    private static final long SHORTEST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 1_000_000;
    private static final long PARK_UNTIL_WOKEN_NANOS = 50_000_000;

    private static final long BACKLOG_BYTES = 1 << 20;

    private final Registry registry;
    private final Scheduler scheduler = new Scheduler(System::nanoTime);
    private final Pace pace;
    private final Allocator ringMemory = new Allocator(Budget.unlimited());
    private final List<TupleRing> rings = new ArrayList<>();
    private final List<Channel> channels = new ArrayList<>();
    private final Int2ObjectHashMap<Channel> channelsById = new Int2ObjectHashMap<>();
    private final Map<NodeEntry, Route> routes = new HashMap<>();
    private final Queue<LongConsumer> atMarkers = new ArrayDeque<>();
    private int lastChannelId;

    public StreamManager(Registry registry, int captureThreads, Pace pace) {
        this.registry = registry;
        this.pace = pace;
        for (int thread = 0; thread < captureThreads; thread++) {
            rings.add(new TupleRing(thread, channelsById, pace, ringMemory));
        }
    }

    /** Parks at once: with more threads than cores, spinning takes the core from the thread that is awaited. */
    public static IdleStrategy newIdleStrategy(Pace pace) {
        return pace == Pace.REPLAY
                ? new BackoffIdleStrategy(0, 0, SHORTEST_PARK_NANOS, LONGEST_PARK_NANOS)
                : new SleepingIdleStrategy(PARK_UNTIL_WOKEN_NANOS);
    }

    /** The end of a ring that is to be handed to this capture thread. */
    public RingWriter writer(int thread) {
        return rings.get(thread).writer();
    }

    /** Registers a low-level node. Each capture thread then makes its own instance. */
    public LowLevelNode addLowLevel(NodeSpec spec) {
        NodeEntry entry = registry.register(spec, List.of());
        Fanout output = new Fanout();
        Channel channel = new Channel(++lastChannelId, entry, rings.size(), output, pace);
        channels.add(channel);
        channelsById.put(channel.id, channel);
        routes.put(entry, new Route(List.of(channel), null, output));
        return new LowLevelNode(entry, channel.id);
    }

    /** Registers a high-level node as a reader of {@code inputs}. */
    public NodeEntry addHighLevel(NodeSpec spec, List<NodeEntry> inputs, Node.Factory<TupleBatch> factory) {
        NodeEntry entry = registry.register(spec, inputs);
        List<Channel> roots = inputs.stream()
                .flatMap(input -> routeOf(input).channels().stream())
                .distinct()
                .toList();
        Fanout output = new Fanout();
        NodeInstance<TupleBatch> instance = new NodeInstance<>(entry, factory, output, () -> originOf(roots));
        Inbox inbox = null;
        if (pace != Pace.REPLAY) {
            List<Schema> schemas =
                    inputs.stream().map(input -> input.spec().schema()).toList();
            inbox = new Inbox(scheduler, instance, schemas, () -> new Inbox.Stamp(originOf(roots), clockOf(roots)));
            scheduler.add(inbox, routeOf(inputs.getFirst()).inbox());
        }
        List<Receiver<TupleBatch>> ports = Junction.portsOf(inbox == null ? instance : inbox, inputs.size());
        routes.put(entry, new Route(roots, new Route.HighLevel(factory, instance, inbox, ports), output));
        for (int i = 0; i < inputs.size(); i++) {
            routeOf(inputs.get(i)).output().add(ports.get(i));
        }
        return entry;
    }

    /** Ends those inputs of a high-level node that pass a test, while the nodes that it reads go on. */
    public void end(NodeEntry entry, Predicate<NodeEntry> ends) {
        for (int i = 0; i < entry.inputs().size(); i++) {
            if (ends.test(entry.inputs().get(i))) {
                routeOf(entry).ports().get(i).accept(Command.END);
            }
        }
    }

    /** Frees a node that has no readers left. A low-level node must be gone from the capture threads. */
    public void remove(NodeEntry entry) {
        Route route = requireNonNull(routes.remove(entry));
        Route.HighLevel node = route.node();
        if (node == null) {
            channels.remove(route.channels().getFirst());
            channelsById.remove(route.channels().getFirst().id);
        } else {
            if (node.inbox() != null) {
                scheduler.remove(
                        node.inbox(), routeOf(entry.inputs().getFirst()).inbox());
            }
            for (int i = 0; i < entry.inputs().size(); i++) {
                routeOf(entry.inputs().get(i)).output().remove(node.ports().get(i));
            }
            node.instance().close();
        }
        registry.remove(entry);
    }

    /** Frees the state of the high-level nodes that have stopped, to which no input may ever come again. */
    public void freeStopped() {
        routes.forEach((entry, route) -> {
            if (route.node() != null && !entry.isRunning()) {
                route.node().instance().close();
            }
        });
    }

    /**
     * Runs an action when all rings have been read up to their next marker and no further, so that it falls at one
     * point of the stream. It is given that point's time.
     */
    public void atNextMarker(LongConsumer action) {
        atMarkers.add(action);
    }

    /** Gives the high-level nodes the values that the low-level ones took up at this marker. */
    public void change(long atNanos, Command.Change change) {
        channels.forEach(channel -> channel.change(atNanos, change));
    }

    /** For a node's sink: the clock that its stream has, or is moving to as rows leave. */
    public LongSupplier clockOf(NodeEntry entry) {
        List<Channel> roots = routeOf(entry).channels();
        return () -> clockOf(roots);
    }

    /**
     * Gives a reader the rows that a node would give if its input ended now, and changes nothing.
     *
     * @param isStart the nodes whose own state is left out, with all that they read
     * @throws LimitException if a node cannot be copied
     */
    public void peek(NodeEntry entry, Predicate<NodeEntry> isStart, Receiver<TupleBatch> reader) {
        try (Snapshot snapshot = new Snapshot(this::routeOf, isStart)) {
            snapshot.take(entry, reader);
        }
    }

    /** Forgets the changes to these parameters that still wait for the clock. */
    public void cancelChanges(Set<String> keys) {
        channels.forEach(channel -> channel.cancelChanges(keys));
    }

    /** Whether the stream that this node is on has had its end. */
    public boolean hasEnded(NodeEntry entry) {
        return routeOf(entry).channels().stream().allMatch(Channel::hasEnded);
    }

    /**
     * Runs the high-level nodes over what is waiting in the rings, and returns the number of messages.
     *
     * @param inStep whether a replay's threads must wait for the slowest, since their rows are held until it catches up
     */
    public int route(boolean inStep) {
        long slowest = Long.MAX_VALUE;
        for (int i = 0; inStep && i < rings.size(); i++) {
            slowest = Math.min(slowest, rings.get(i).clockNanos());
        }
        if (pace != Pace.REPLAY) {
            scheduler.expect(queuedBytes() > BACKLOG_BYTES);
        }
        int messages = 0;
        boolean allAtMarker = true;
        for (int i = 0; i < rings.size(); i++) {
            messages += rings.get(i).clockNanos() <= slowest ? rings.get(i).read(inStep) : 0;
            allAtMarker &= rings.get(i).isAtMarker();
        }
        for (int i = 0; messages > 0 && i < channels.size(); i++) {
            channels.get(i).announce();
        }
        if (allAtMarker) {
            scheduler.drain();
            atMarkers
                    .remove()
                    .accept(rings.stream().mapToLong(TupleRing::passMarker).reduce(0, Math::max));
        }
        return messages + scheduler.work();
    }

    /** How full the fullest ring is, from 0 to 1. Any thread may ask until this is closed. */
    public double ringFill() {
        return rings.stream().mapToDouble(TupleRing::fill).max().orElse(0);
    }

    /** What waits in all rings. Any thread may ask until this is closed. */
    public long queuedBytes() {
        long bytes = 0;
        for (int i = 0; i < rings.size(); i++) {
            bytes += rings.get(i).queuedBytes();
        }
        return bytes;
    }

    /** Whether every stream has ended or lost its last reader. */
    public boolean isFinished() {
        for (int i = 0; i < channels.size(); i++) {
            if (channels.get(i).entry.isRunning() && !channels.get(i).hasEnded()) {
                return false;
            }
        }
        return scheduler.isIdle();
    }

    /** Stops all nodes, and releases the capture threads that wait for room. */
    public void stop() {
        channels.forEach(channel -> channel.entry.stop());
        rings.forEach(ring -> ring.writer().abandon());
    }

    /** Frees the nodes and the rings. The capture threads must have ended. */
    @Override
    public void close() {
        routes.values().stream()
                .map(Route::node)
                .filter(Objects::nonNull)
                .forEach(node -> node.instance().close());
        scheduler.close();
        rings.forEach(ring -> ring.writer().free());
        ringMemory.close();
    }

    private Route routeOf(NodeEntry entry) {
        return requireNonNull(routes.get(entry));
    }

    private long originOf(List<Channel> roots) {
        Inbox.Stamp held = scheduler.running();
        return held != null ? held.originNanos() : over(roots, Channel::originNanos, Math::max);
    }

    private long clockOf(List<Channel> roots) {
        Inbox.Stamp held = scheduler.running();
        return Math.min(held != null ? held.clockNanos() : Long.MAX_VALUE, over(roots, Channel::clockNanos, Math::min));
    }

    private static long over(List<Channel> roots, ToLongFunction<Channel> value, LongBinaryOperator choice) {
        long chosen = value.applyAsLong(roots.getFirst());
        for (int i = 1; i < roots.size(); i++) {
            chosen = choice.applyAsLong(chosen, value.applyAsLong(roots.get(i)));
        }
        return chosen;
    }
}
