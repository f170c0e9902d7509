package io.tapscope.registry.routing;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Orders the work of the high-level thread while it is behind. Rows then wait in front of the slow nodes, and the
 * {@link Chain segments} that free the most memory for their time run first. Work that has waited too long goes before
 * all else, oldest first, so nothing starves. While the thread keeps up, every node is simply called.
 */
final class Scheduler implements AutoCloseable {
    static final long LONGEST_WAIT_NANOS = 200_000_000;
    static final long MOST_QUEUED_BYTES = 32 << 20;

    /** After so long, the rings are read again. */
    private static final long TURN_NANOS = 1_000_000;

    private static final long RANKING_NANOS = 100_000_000;

    /** In bytes for a nanosecond. Copying rows to a queue would cost a quicker segment too much of its own time. */
    private static final double ALWAYS_RUNS = 1;

    final Allocator memory = new Allocator(Budget.unlimited());

    private final LongSupplier clock;
    private final List<Inbox> all = new ArrayList<>();
    private final List<Inbox> firsts = new ArrayList<>();
    private final Set<Inbox> waiting = new LinkedHashSet<>();
    private boolean behind;
    private double runningPriority = ALWAYS_RUNS;
    private Inbox.@Nullable Stamp running;
    private long claimedNanos;
    private long rankedNanos;

    Scheduler(LongSupplier clock) {
        this.clock = clock;
        rankedNanos = clock.getAsLong();
    }

    /** The {@code source} is that of the node's first input, or null if it reads a ring. */
    void add(Inbox inbox, @Nullable Inbox source) {
        all.add(inbox);
        (source == null ? firsts : source.readers).add(inbox);
    }

    void remove(Inbox inbox, @Nullable Inbox source) {
        drain();
        all.remove(inbox);
        (source == null ? firsts : source.readers).remove(inbox);
    }

    /** Comes before the rings are read, and says whether they hold a backlog. */
    void expect(boolean backlog) {
        behind = backlog || !waiting.isEmpty();
        long now = clock.getAsLong();
        if (now - rankedNanos >= RANKING_NANOS && behind) {
            rankedNanos = now;
            firsts.forEach(Chain::rank);
            for (Inbox inbox : all) {
                inbox.bytes -= inbox.bytes / 8;
                inbox.nanos -= inbox.nanos / 8;
            }
        }
    }

    /** Does a turn of the work that was held back, and returns the number of messages. */
    int work() {
        int messages = 0;
        for (long start = waiting.isEmpty() ? 0 : clock.getAsLong(), now = start;
                !waiting.isEmpty() && now - start < TURN_NANOS;
                now = clock.getAsLong()) {
            Inbox steepest = null;
            Inbox oldest = null;
            for (Inbox inbox : waiting) {
                oldest = oldest == null
                                || inbox.oldest().originNanos()
                                        < oldest.oldest().originNanos()
                        ? inbox
                        : oldest;
                steepest = steepest == null || inbox.priority > steepest.priority ? inbox : steepest;
            }
            if (now - requireNonNull(oldest).oldest().originNanos() >= LONGEST_WAIT_NANOS) {
                serve(oldest, Double.NEGATIVE_INFINITY);
            } else {
                serve(requireNonNull(steepest), steepest.priority);
            }
            messages++;
        }
        return messages;
    }

    void drain() {
        while (!waiting.isEmpty()) {
            serve(waiting.iterator().next(), Double.NEGATIVE_INFINITY);
        }
    }

    boolean isIdle() {
        return waiting.isEmpty();
    }

    /** That of the message that was held back and is now being worked on; null if there is none. */
    Inbox.@Nullable Stamp running() {
        return running;
    }

    /** If this says no, the inbox is empty. */
    boolean holdsBack(Inbox inbox) {
        if (memory.usedBytes() < MOST_QUEUED_BYTES) {
            return !inbox.isEmpty() || (behind && inbox.priority < Math.min(runningPriority, ALWAYS_RUNS));
        }
        while (!inbox.isEmpty()) {
            serve(inbox, Double.NEGATIVE_INFINITY);
        }
        return false;
    }

    void isWaiting(Inbox inbox) {
        waiting.add(inbox);
    }

    /** A clock that stands still during the time that nodes have claimed, so that none is charged for its readers. */
    long unclaimedNanos() {
        return clock.getAsLong() - claimedNanos;
    }

    long claimSince(long unclaimedStart) {
        long own = unclaimedNanos() - unclaimedStart;
        claimedNanos += own;
        return own;
    }

    @Override
    public void close() {
        memory.close();
    }

    private void serve(Inbox inbox, double priority) {
        Inbox.Stamp outerStamp = running;
        double outerPriority = runningPriority;
        running = inbox.oldest();
        runningPriority = priority;
        inbox.runOldest();
        running = outerStamp;
        runningPriority = outerPriority;
        if (inbox.isEmpty()) {
            waiting.remove(inbox);
        }
    }
}
