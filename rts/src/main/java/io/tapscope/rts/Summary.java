package io.tapscope.rts;

import io.tapscope.capture.decode.SkipReason;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.registry.node.NodeCounters;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a run did.
 *
 * @param packets how many were read; fewer than the input has if no query needed the rest
 * @param bytes their length on the wire
 * @param skipped the packets that are in no IP stream, counted if a query read one
 * @param nodes each after the one that it reads
 */
public record Summary(
        long packets,
        long bytes,
        Map<SkipReason, Long> skipped,
        List<InputProblem> problems,
        List<Failure> failures,
        List<NodeSummary> nodes,
        int threads,
        long peakStateBytes,
        Duration elapsed) {
    /** A query, or a subscriber to it, that threw and was stopped. */
    public record Failure(String query, RuntimeException cause) {}

    public record NodeSummary(String name, String query, boolean lowLevel, NodeCounters counters) {}

    /** The counters of all nodes added up: late rows, overflows, divisions by zero and so on. */
    public NodeCounters totals() {
        NodeCounters totals = new NodeCounters();
        nodes.forEach(node -> totals.add(node.counters));
        return totals;
    }

    /** Whether some row misses packets because they came after its window had closed. Only a pipe can cause that. */
    public boolean missesLatePackets() {
        return totals().late > 0 || totals().reopenings > 0;
    }

    public boolean hasErrors() {
        return !failures.isEmpty() || problems.stream().anyMatch(InputProblem::isError);
    }
}
