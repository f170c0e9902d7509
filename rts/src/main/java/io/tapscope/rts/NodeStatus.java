package io.tapscope.rts;

import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.registry.routing.NodeSpec;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.engine.Latencies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One node of the registry at some moment.
 *
 * @param parameters the values in force at this node, as {@code query.parameter}
 * @param backlogBytes rows of a low-level node that wait for room in a ring
 * @param latency null outside a server
 */
public record NodeStatus(
        String name,
        String query,
        boolean lowLevel,
        Schema schema,
        Map<String, String> parameters,
        List<String> consumers,
        NodeCounters counters,
        long memoryBytes,
        long backlogBytes,
        @Nullable Latency latency) {

    /**
     * For a low-level node, the time that it took over a batch. For a high-level node, the time from when its input
     * entered the ring until it was done with it.
     */
    public record Latency(Duration median, Duration p99, Duration p999, Duration longest) {}

    static NodeStatus of(NodeEntry entry) {
        NodeSpec spec = entry.spec();
        return new NodeStatus(
                spec.name(),
                spec.query(),
                entry.inputs().isEmpty(),
                spec.schema(),
                new TreeMap<>(entry.parameters().values()),
                entry.consumers().stream().map(NodeEntry::name).toList(),
                entry.counters(),
                entry.memoryBytes(),
                entry.backlogBytes(),
                spec.latency() instanceof Latencies times
                        ? new Latency(
                                times.atPercentile(50),
                                times.atPercentile(99),
                                times.atPercentile(99.9),
                                times.atPercentile(100))
                        : null);
    }
}
