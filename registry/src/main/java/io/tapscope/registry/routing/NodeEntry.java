package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Parameters;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A node in the registry: what it is, who reads it and whether it still runs. Any thread may read it. */
public final class NodeEntry {
    private final NodeSpec spec;
    private final List<NodeEntry> inputs;
    private final List<NodeEntry> consumers = new CopyOnWriteArrayList<>();
    private final List<NodeContext> instances = new CopyOnWriteArrayList<>();
    private volatile Parameters parameters;
    private volatile boolean running = true;
    private volatile @Nullable RuntimeException failure;

    NodeEntry(NodeSpec spec, List<NodeEntry> inputs) {
        this.spec = spec;
        this.inputs = List.copyOf(inputs);
        parameters = spec.parameters();
        inputs.forEach(input -> input.consumers.add(this));
    }

    public NodeSpec spec() {
        return spec;
    }

    public String name() {
        return spec.name();
    }

    /** None for a low-level node. */
    public List<NodeEntry> inputs() {
        return inputs;
    }

    public List<NodeEntry> consumers() {
        return List.copyOf(consumers);
    }

    /** The values in force here. A change reaches a high-level node only when the clock does. */
    public Parameters parameters() {
        return parameters;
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
        instances.forEach(instance -> total.add(instance.counters()));
        return total;
    }

    public long memoryBytes() {
        return instances.stream()
                .mapToLong(instance -> instance.allocator().usedBytes())
                .sum();
    }

    public long backlogBytes() {
        return instances.stream()
                .mapToLong(instance -> instance.output().backlogBytes())
                .sum();
    }

    NodeContext newContext(NodeCounters counters, Output output) {
        var context = new NodeContext(
                new Allocator(spec.budget()), counters, output, spec.parameters(), spec.keyParameters());
        instances.add(context);
        return context;
    }

    synchronized void change(Parameters changed) {
        parameters = parameters.updated(changed);
    }

    /** Stops this node, and those above it that nobody else reads. */
    void stop() {
        running = false;
        for (NodeEntry input : inputs) {
            if (input.running && input.consumers.stream().noneMatch(NodeEntry::isRunning)) {
                input.stop();
            }
        }
    }

    /** Stops the readers too, without an END: their open windows would look complete and be wrong. */
    void fail(RuntimeException cause) {
        failure = cause;
        stopWithReaders();
    }

    void leaveInputs() {
        inputs.forEach(input -> input.consumers.remove(this));
    }

    private void stopWithReaders() {
        stop();
        consumers.stream().filter(NodeEntry::isRunning).forEach(NodeEntry::stopWithReaders);
    }
}
