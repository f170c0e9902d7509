package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A node in the registry: what it emits, who reads it and whether it still runs. */
public final class NodeEntry {
    private final String name;
    private final String query;
    private final Schema schema;
    private final Budget budget;
    private final @Nullable NodeEntry input;
    private final List<NodeEntry> consumers = new CopyOnWriteArrayList<>();
    private final List<NodeCounters> instances = new CopyOnWriteArrayList<>();
    private volatile boolean running = true;
    private volatile @Nullable RuntimeException failure;

    NodeEntry(String name, String query, Schema schema, Budget budget, @Nullable NodeEntry input) {
        this.name = name;
        this.query = query;
        this.schema = schema;
        this.budget = budget;
        this.input = input;
        if (input != null) {
            input.consumers.add(this);
        }
    }

    public String name() {
        return name;
    }

    public String query() {
        return query;
    }

    public Schema schema() {
        return schema;
    }

    public boolean isRunning() {
        return running;
    }

    /** What this node threw, if anything. */
    public @Nullable RuntimeException failure() {
        return failure;
    }

    /** The sum over this node's instances. */
    public NodeCounters counters() {
        NodeCounters total = new NodeCounters();
        instances.forEach(total::add);
        return total;
    }

    NodeContext newContext(Receiver<TupleBatch> output) {
        NodeCounters counters = new NodeCounters();
        instances.add(counters);
        return new NodeContext(new Allocator(budget), counters, output);
    }

    /** Stops this node, and those above it that nobody else reads. */
    void stop() {
        running = false;
        if (input != null && input.consumers.stream().noneMatch(NodeEntry::isRunning)) {
            input.stop();
        }
    }

    /** Stops the readers too, without an END: their open windows would look complete and be wrong. */
    void fail(RuntimeException cause) {
        failure = cause;
        stopWithReaders();
    }

    private void stopWithReaders() {
        stop();
        consumers.forEach(NodeEntry::stopWithReaders);
    }
}
