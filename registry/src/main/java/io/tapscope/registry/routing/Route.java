package io.tapscope.registry.routing;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a node's rows come from and go to.
 *
 * @param channels the streams from the capture threads that it depends on
 * @param node null for a low-level node, whose instances are on those threads
 */
record Route(List<Channel> channels, @Nullable HighLevel node, Fanout output) {
    /** A replay's nodes have no {@code inbox}, since its capture threads wait. */
    record HighLevel(
            Node.Factory<TupleBatch> factory,
            NodeInstance<TupleBatch> instance,
            @Nullable Inbox inbox,
            List<Receiver<TupleBatch>> ports) {}

    @Nullable
    Inbox inbox() {
        return node == null ? null : node.inbox;
    }

    List<Receiver<TupleBatch>> ports() {
        return requireNonNull(node).ports;
    }
}
