package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** A node on its thread. It counts the rows, and keeps a failure from reaching other queries. */
public final class NodeInstance<B extends Batch> implements Receiver<B>, AutoCloseable {
    private final NodeEntry entry;
    private final NodeContext context;
    private @Nullable Node<B> node;

    NodeInstance(NodeEntry entry, Node.Factory<B> factory, Receiver<TupleBatch> output) {
        this.entry = entry;
        CountedOutput counted = new CountedOutput(output);
        context = entry.newContext(counted);
        counted.counters = context.counters();
        try {
            node = factory.initialize(context);
        } catch (RuntimeException failure) {
            entry.fail(failure);
        }
    }

    public boolean isRunning() {
        return entry.isRunning();
    }

    @Override
    public void accept(B batch) {
        if (node == null || !entry.isRunning()) {
            close();
            return;
        }
        try {
            context.counters().rowsIn += batch.size();
            node.accept(batch);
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
        try {
            if (node != null && entry.isRunning()) {
                node.accept(command);
            }
        } catch (RuntimeException failure) {
            entry.fail(failure);
            close();
        }
    }

    @Override
    public void close() {
        if (node != null) {
            node.free();
            node = null;
        }
        context.allocator().close();
    }

    private static final class CountedOutput implements Receiver<TupleBatch> {
        private final Receiver<TupleBatch> output;
        private NodeCounters counters = new NodeCounters();

        CountedOutput(Receiver<TupleBatch> output) {
            this.output = output;
        }

        @Override
        public void accept(TupleBatch batch) {
            counters.rowsOut += batch.size();
            output.accept(batch);
        }

        @Override
        public void accept(Command command) {
            output.accept(command);
        }
    }
}
