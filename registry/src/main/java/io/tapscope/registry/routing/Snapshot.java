package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Shows what a node would give if its input ended now, by ending copies of it and of the nodes that it reads. */
final class Snapshot implements AutoCloseable {
    private final Function<NodeEntry, Route> routes;
    private final Predicate<NodeEntry> isStart;
    private final List<Allocator> allocators = new ArrayList<>();
    private final List<Node<TupleBatch>> twins = new ArrayList<>();
    private final List<Receiver<TupleBatch>> starts = new ArrayList<>();

    /** What a low-level node or one that {@code isStart} still holds is left out. */
    Snapshot(Function<NodeEntry, Route> routes, Predicate<NodeEntry> isStart) {
        this.routes = routes;
        this.isStart = isStart;
    }

    void take(NodeEntry entry, Receiver<TupleBatch> reader) {
        copy(entry, reader);
        starts.forEach(start -> start.accept(Command.END));
    }

    @Override
    public void close() {
        twins.forEach(Node::free);
        allocators.forEach(Allocator::close);
    }

    /** A node is copied before its inputs, since what it holds is older than what they do. */
    private void copy(NodeEntry entry, Receiver<TupleBatch> reader) {
        Route.HighLevel node = routes.apply(entry).node();
        if (node == null || isStart.test(entry) || !entry.isRunning()) {
            starts.add(reader);
            return;
        }
        Fanout output = new Fanout();
        output.add(reader);
        // The copy must not make the query itself run out of memory.
        allocators.add(new Allocator(entry.spec().budget().overdraft()));
        Node<TupleBatch> twin = node.factory()
                .initialize(new NodeContext(
                        allocators.getLast(), new NodeCounters(), output, entry.parameters(), Set.of()));
        twins.add(twin);
        if (!node.instance().copyTo(twin)) {
            throw new LimitException(
                    "its step " + entry.name() + " cannot show what it holds; watch the query instead");
        }
        List<Receiver<TupleBatch>> ports = Junction.portsOf(twin, entry.inputs().size());
        for (int i = 0; i < ports.size(); i++) {
            copy(entry.inputs().get(i), ports.get(i));
        }
    }
}
