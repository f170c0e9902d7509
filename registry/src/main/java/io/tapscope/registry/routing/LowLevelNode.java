package io.tapscope.registry.routing;

import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Batch;

/** A registered low-level node, as it is handed to the capture threads. */
public record LowLevelNode(NodeEntry entry, int channel) {
    /** For a capture thread, which must also close the instance. */
    public <B extends Batch> NodeInstance<B> instantiate(Node.Factory<B> factory, RingWriter ring) {
        return new NodeInstance<>(entry, factory, ring.open(channel, entry.spec()), System::nanoTime);
    }
}
