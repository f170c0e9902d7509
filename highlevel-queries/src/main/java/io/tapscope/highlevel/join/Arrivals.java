package io.tapscope.highlevel.join;

import java.util.ArrayDeque;
import java.util.Queue;

/** Knows the clock under which the oldest row of a queue arrived. */
final class Arrivals {
    private final Queue<Arrival> arrivals = new ArrayDeque<>();
    private long lastClock = -1;
    private long oldestClock;
    private long added;
    private long removed;

    /** The rows from this one on, counted from the first ever, came under this clock. */
    private record Arrival(long row, long clockNanos) {}

    void add(int rows, long clockNanos) {
        if (clockNanos != lastClock && rows > 0) {
            lastClock = clockNanos;
            arrivals.add(new Arrival(added, clockNanos));
        }
        added += rows;
    }

    void remove(long rows) {
        removed += rows;
    }

    /** A clock that no row of the queue is behind. */
    long clockNanos(long ifEmpty) {
        while (!arrivals.isEmpty() && arrivals.element().row <= removed) {
            oldestClock = arrivals.remove().clockNanos;
        }
        return removed == added ? ifEmpty : Math.min(ifEmpty, oldestClock);
    }
}
