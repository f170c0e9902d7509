package io.tapscope.rts;

import io.tapscope.capture.decode.SkipReason;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.offload.option.OffloadStatus;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.rts.engine.CaptureCounters;
import io.tapscope.rts.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a run did, or what a server has done so far.
 *
 * @param packets how many reached the queries; fewer than the input has if no query needed the rest
 * @param packetsToHost those of them that offload did not keep away from the capture threads
 * @param bytes their length on the wire
 * @param skipped those of them that are in no IP stream, counted while a query read one
 * @param duplicates the copies that were removed
 * @param kernelDrops the packets that found the capture buffer full
 * @param nodes each after the one that it reads
 * @param ringFill how full the fullest ring to the high level is, from 0 to 1
 * @param wholeFrames false while a live capture cuts frames after their headers
 */
public record Summary(
        long packets,
        long packetsToHost,
        long bytes,
        Map<SkipReason, Long> skipped,
        long duplicates,
        long kernelDrops,
        List<InputProblem> problems,
        List<Failure> failures,
        List<NodeStatus> nodes,
        int threads,
        double ringFill,
        boolean wholeFrames,
        OffloadStatus offload,
        long peakStateBytes,
        Duration elapsed) {

    /** A query, or a subscriber to it, that threw and was stopped. */
    public record Failure(String query, RuntimeException cause) {}

    static Summary of(
            Engine engine,
            List<InputProblem> otherProblems,
            List<Failure> otherFailures,
            long peakStateBytes,
            long startNanos) {
        List<Failure> failures = new ArrayList<>(otherFailures);
        List<NodeEntry> entries = engine.registry().entries();
        for (NodeEntry entry : entries) {
            RuntimeException failure = entry.failure();
            if (failure != null) {
                engine.queriesOf(entry).forEach(query -> failures.add(new Failure(query, failure)));
            }
        }
        CaptureCounters counters = engine.counters();
        return new Summary(
                counters.packets,
                counters.packets - counters.offloaded,
                counters.bytes,
                counters.skipped(),
                counters.duplicates,
                counters.kernelDrops,
                Stream.concat(engine.problems().stream(), otherProblems.stream())
                        .toList(),
                failures,
                entries.stream().map(NodeStatus::of).toList(),
                engine.threads(),
                engine.ringFill(),
                engine.capturesWholeFrames(),
                engine.offload(),
                peakStateBytes,
                Duration.ofNanos(System.nanoTime() - startNanos));
    }

    /** The counters of all nodes added up: late rows, overflows, divisions by zero and so on. */
    public NodeCounters totals() {
        NodeCounters totals = new NodeCounters();
        nodes.forEach(node -> totals.add(node.counters()));
        return totals;
    }

    /** The packets that the kernel dropped, and those that were dropped, shed or late for some of the queries. */
    public long lostPackets(Predicate<String> queries) {
        return kernelDrops
                + nodes.stream()
                        .filter(node -> queries.test(node.query()))
                        .map(NodeStatus::counters)
                        .mapToLong(counters -> counters.ringDrops + counters.shed + counters.late)
                        .sum();
    }

    /** Whether some row misses packets that were late, dropped or shed. A replay of files never does. */
    public boolean missesPackets() {
        NodeCounters totals = totals();
        return lostPackets(_ -> true) + totals.reopenings + totals.givenUp > 0;
    }

    public boolean hasErrors() {
        return !failures.isEmpty() || problems.stream().anyMatch(InputProblem::isError);
    }
}
