package io.tapscope.registry.routing;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/**
 * Registers nodes and routes their tuples: through a ring from each capture thread to the high-level thread, and by
 * plain calls from there on. Every method is for the high-level thread unless it says otherwise.
 */
public final class StreamManager implements AutoCloseable {
    private static final long SHORTEST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 1_000_000;

    private final Registry registry;
    private final Allocator ringMemory = new Allocator(Budget.unlimited());
    private final List<TupleRing> rings = new ArrayList<>();
    private final List<Channel> channels = new ArrayList<>();
    private final List<NodeEntry> lowLevel = new ArrayList<>();
    private final List<NodeInstance<TupleBatch>> highLevel = new ArrayList<>();
    private final Map<NodeEntry, Fanout> outputs = new HashMap<>();

    public StreamManager(Registry registry, int captureThreads) {
        this.registry = registry;
        for (int thread = 0; thread < captureThreads; thread++) {
            rings.add(new TupleRing(thread, channels, ringMemory));
        }
    }

    /** Parks at once: with more threads than cores, spinning takes the core from the thread that is awaited. */
    public static IdleStrategy newIdleStrategy() {
        return new BackoffIdleStrategy(0, 0, SHORTEST_PARK_NANOS, LONGEST_PARK_NANOS);
    }

    /** Registers a low-level node. Each capture thread then gets its instance from {@link #instantiate}. */
    public NodeEntry addLowLevel(String name, String query, Schema schema, Budget budget) {
        NodeEntry entry = registry.register(name, query, schema, budget, null);
        outputs.put(entry, new Fanout());
        channels.add(new Channel(schema, rings.size(), outputOf(entry)));
        lowLevel.add(entry);
        return entry;
    }

    /** For a capture thread, which must also close the instance. */
    public <B extends Batch> NodeInstance<B> instantiate(NodeEntry entry, int thread, Node.Factory<B> factory) {
        return new NodeInstance<>(entry, factory, rings.get(thread).writer(lowLevel.indexOf(entry), entry.schema()));
    }

    /** Registers a high-level node as a reader of {@code input}. */
    public NodeEntry addHighLevel(
            String name,
            String query,
            Schema schema,
            Budget budget,
            NodeEntry input,
            Node.Factory<TupleBatch> factory) {
        NodeEntry entry = registry.register(name, query, schema, budget, input);
        outputs.put(entry, new Fanout());
        NodeInstance<TupleBatch> instance = new NodeInstance<>(entry, factory, outputOf(entry));
        outputOf(input).add(instance);
        highLevel.add(instance);
        return entry;
    }

    /** Runs the high-level nodes over what is waiting in the rings, and returns the number of messages. */
    public int route() {
        int messages = 0;
        for (int i = 0; i < rings.size(); i++) {
            messages += rings.get(i).read();
        }
        for (int i = 0; messages > 0 && i < channels.size(); i++) {
            channels.get(i).announce();
        }
        return messages;
    }

    /** Whether every stream has ended or lost its last reader. */
    public boolean isFinished() {
        for (int i = 0; i < channels.size(); i++) {
            if (lowLevel.get(i).isRunning() && !channels.get(i).hasEnded()) {
                return false;
            }
        }
        return true;
    }

    /** Stops all nodes, and releases the capture threads that wait for room. */
    public void stop() {
        lowLevel.forEach(NodeEntry::stop);
        rings.forEach(TupleRing::abandon);
    }

    /** Frees the nodes and the rings. The capture threads must have ended. */
    @Override
    public void close() {
        highLevel.forEach(NodeInstance::close);
        ringMemory.close();
    }

    private Fanout outputOf(NodeEntry entry) {
        return requireNonNull(outputs.get(entry));
    }
}
