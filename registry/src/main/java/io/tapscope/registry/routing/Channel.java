package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;

/**
 * Joins the instances of one low-level node, one on each capture thread, into a single stream. Its clock is that of the
 * slowest instance. Only the high-level thread calls it.
 */
final class Channel {
    private static final long ENDED = Long.MAX_VALUE;
    private static final long SECOND = 1_000_000_000;
    private static final int MOST_SECONDS_ANNOUNCED = 64;

    final int id;
    final NodeEntry entry;
    private final Fanout readers;
    private final Pace pace;
    private final TupleCodec codec;
    private final TupleBatch batch;
    private final long[] clocks;
    private final Queue<DueChange> changes = new ArrayDeque<>();
    private long announced;
    /** The latest clock at which a producer ended. */
    private long furthest;

    private long originNanos;
    private boolean ended;

    private record DueChange(long atNanos, Command.Change change) {}

    Channel(int id, NodeEntry entry, int producers, Fanout readers, Pace pace) {
        Layout layout = new Layout(entry.spec().schema());
        this.id = id;
        this.entry = entry;
        this.readers = readers;
        this.pace = pace;
        codec = new TupleCodec(layout);
        batch = new TupleBatch(layout);
        clocks = new long[producers];
    }

    /** Notes when the next message was written. */
    void stamp(long writtenNanos) {
        originNanos = writtenNanos;
    }

    long originNanos() {
        return originNanos;
    }

    /** The clock that the readers have or, while they are being told, are moving to. */
    long clockNanos() {
        return announced;
    }

    void tuples(long encoded) {
        readers.accept(codec.decode(encoded, batch));
    }

    void heartbeat(int producer, long clockNanos) {
        boolean stepsBack = pace == Pace.LIVE && clockNanos < clocks[producer];
        clocks[producer] = clockNanos;
        if (stepsBack) {
            // Once for each producer, since each may have sent rows of the old time until now.
            readers.accept(Command.STEP_BACK);
            while (!changes.isEmpty()) {
                readers.accept(changes.remove().change);
            }
            announced = 0;
        }
        // A pipe may send late rows or step back, and the outcome must not depend on how the ring was read.
        if (stepsBack || (clocks.length == 1 && pace != Pace.LIVE)) {
            announce();
        }
    }

    void end(int producer) {
        // The last heartbeat dates the rows that the end releases.
        if (pace != Pace.REPLAY) {
            announce();
        }
        furthest = Math.max(furthest, clocks[producer] == ENDED ? 0 : clocks[producer]);
        clocks[producer] = ENDED;
    }

    /**
     * Passes on a change when the clock reaches it, so that windows that ended before it close with the old values. If
     * the rows behind it have keys of another meaning, it cannot wait.
     */
    void change(long atNanos, Command.Change change) {
        if (ended) {
            return;
        }
        changes.add(new DueChange(atNanos, change));
        applyChanges(change.changed().hasAnyOf(entry.spec().keyParameters()) ? ENDED : announced);
    }

    /** Passes on the heartbeats since the last call as one, since closing windows costs a pass over the state. */
    void announce() {
        long clock = ENDED;
        for (long producerClock : clocks) {
            clock = Math.min(clock, producerClock);
        }
        if (ended) {
            return;
        }
        if (clock == ENDED && pace == Pace.REPLAY && furthest > announced) {
            // What expires before the end must not depend on which thread read last.
            moveTo(furthest);
        }
        applyChanges(clock);
        ended = clock == ENDED;
        if (ended) {
            readers.accept(Command.END);
        } else {
            moveTo(clock);
        }
    }

    void cancelChanges(Set<String> keys) {
        changes.removeIf(due -> due.change.changed().hasAnyOf(keys));
    }

    boolean hasEnded() {
        return ended;
    }

    private void applyChanges(long clock) {
        while (!changes.isEmpty() && changes.element().atNanos <= clock) {
            moveTo(Math.max(announced, changes.element().atNanos));
            readers.accept(changes.remove().change);
        }
    }

    /**
     * A standing query is told of each whole second on the way, so that its rows can be dated by their window's end.
     */
    private void moveTo(long clock) {
        if (pace != Pace.REPLAY && announced != 0) {
            long first = Math.max(announced / SECOND + 1, clock / SECOND - MOST_SECONDS_ANNOUNCED);
            for (long second = first; second <= clock / SECOND; second++) {
                beat(second * SECOND);
            }
        }
        beat(clock);
    }

    private void beat(long clock) {
        if (clock != announced) {
            announced = clock;
            readers.accept(new Command.Heartbeat(clock));
        }
    }
}
