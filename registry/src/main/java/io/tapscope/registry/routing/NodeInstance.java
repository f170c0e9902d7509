package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A node on its thread. It counts and times the rows, and keeps a failure from reaching other queries. */
public final class NodeInstance<B extends Batch> implements Node<B>, AutoCloseable {
    private final NodeEntry entry;
    private final NodeCounters counters = new NodeCounters();
    private final NodeContext context;
    private final @Nullable LongConsumer latency;
    private final LongSupplier originNanos;
    private @Nullable Node<B> node;

    /** Latency counts from {@code originNanos}, which tells when the work at hand arose. */
    NodeInstance(NodeEntry entry, Node.Factory<B> factory, Output output, LongSupplier originNanos) {
        this.entry = entry;
        this.originNanos = originNanos;
        latency = entry.spec().latency();
        context = entry.newContext(counters, new CountedOutput(output, counters));
        try {
            node = factory.initialize(context);
        } catch (RuntimeException failure) {
            entry.fail(failure);
        }
    }

    public NodeEntry entry() {
        return entry;
    }

    public NodeCounters counters() {
        return counters;
    }

    @Override
    public void accept(B batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int input, B batch) {
        if (node == null || !entry.isRunning()) {
            close();
            return;
        }
        try {
            long origin = latency == null ? 0 : originNanos.getAsLong();
            counters.rowsIn += batch.size();
            node.accept(input, batch);
            if (latency != null) {
                latency.accept(System.nanoTime() - origin);
            }
            if (node.isSatisfied()) {
                entry.stop();
            }
        } catch (RuntimeException failure) {
            entry.fail(failure);
            close();
        }
    }

    @Override
    public void accept(Command command) {
        if (node == null || !entry.isRunning()) {
            close();
            return;
        }
        try {
            long origin = latency == null ? 0 : originNanos.getAsLong();
            long rowsBefore = counters.rowsOut;
            if (command instanceof Command.Change change) {
                entry.change(change.changed());
            }
            node.accept(command);
            if (latency != null && counters.rowsOut != rowsBefore) {
                latency.accept(System.nanoTime() - origin);
            }
        } catch (RuntimeException failure) {
            entry.fail(failure);
            close();
        }
    }

    @Override
    public boolean copyTo(Node<B> twin) {
        return node != null && node.copyTo(twin);
    }

    @Override
    public void close() {
        if (node != null) {
            node.free();
            node = null;
        }
        if (context.allocator().usedBytes() > 0) {
            context.allocator().close();
        }
    }

    private record CountedOutput(Output output, NodeCounters counters) implements Output {
        @Override
        public void accept(TupleBatch batch) {
            counters.rowsOut += batch.size();
            output.accept(batch);
        }

        @Override
        public void accept(Command command) {
            output.accept(command);
        }

        @Override
        public boolean isCongested() {
            return output.isCongested();
        }

        @Override
        public boolean needsEveryHeartbeat() {
            return output.needsEveryHeartbeat();
        }

        @Override
        public long backlogBytes() {
            return output.backlogBytes();
        }
    }
}
