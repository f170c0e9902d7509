package io.tapscope.registry.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Ranks nodes as in Babcock, Babu, Datar and Motwani, "Chain: operator scheduling for memory minimization in data
 * stream systems". A node is joined with those of its readers that make the two free memory faster than it does alone.
 * The resulting segments are the lower envelope of the progress chart, and each node gets the slope of its own.
 */
final class Chain {
    private Chain() {}

    private static final class Segment {
        final List<Inbox> nodes = new ArrayList<>();
        double freedBytes;
        double nanos;

        double slope() {
            return freedBytes / Math.max(1, nanos);
        }
    }

    /** Sets the priority of a node that reads a ring, and of all behind it. */
    static void rank(Inbox first) {
        for (Segment segment : segmentsFrom(first)) {
            segment.nodes.forEach(node -> node.priority = segment.slope());
        }
    }

    /** The steepest is first. */
    private static List<Segment> segmentsFrom(Inbox node) {
        Segment own = new Segment();
        own.nodes.add(node);
        own.freedBytes = node.bytes;
        own.nanos = node.nanos;
        List<Segment> later = new ArrayList<>();
        for (Inbox reader : node.readers) {
            own.freedBytes -= reader.bytes;
            later.addAll(segmentsFrom(reader));
        }
        later.sort(Comparator.comparingDouble(Segment::slope).reversed());
        while (!later.isEmpty() && later.getFirst().slope() >= own.slope()) {
            Segment next = later.removeFirst();
            own.nodes.addAll(next.nodes);
            own.freedBytes += next.freedBytes;
            own.nanos += next.nanos;
        }
        later.addFirst(own);
        return later;
    }
}
