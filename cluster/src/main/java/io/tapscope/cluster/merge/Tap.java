package io.tapscope.cluster.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tapscope.registry.cluster.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far one tap has come. */
final class Tap {
    /** A journal repeats only its last seconds, which no more restarts than this fit into. */
    private static final int REMEMBERED_RUNS = 64;

    private final int number;

    /** For each run, the next row of each port. The last is the current one. */
    private final LinkedHashMap<Long, long[]> runs = new LinkedHashMap<>();

    private final TreeMap<Long, Map<String, String>> valuesFrom = new TreeMap<>();
    private long clockNanos;
    private boolean isNewRun;
    private boolean hasLostRows;

    /** For a checkpoint. */
    private Tap() {
        this(0);
    }

    Tap(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    long clockNanos() {
        return clockNanos;
    }

    /** The number of the first row of a run's port that has not come. */
    long next(long run, int port) {
        long[] counts = runs.get(run);
        return counts == null ? 0 : counts[port];
    }

    boolean knows(long run) {
        return runs.containsKey(run);
    }

    /** Notes a run that it has not seen before. */
    void follow(long run, int ports) {
        if (runs.putIfAbsent(run, new long[ports]) == null) {
            isNewRun = true;
        }
        if (runs.size() > REMEMBERED_RUNS) {
            runs.pollFirstEntry();
        }
    }

    /** The rows from {@code first} up to {@code end} have come. */
    void count(long run, int port, long first, long end) {
        long[] counts = requireNonNull(runs.get(run));
        hasLostRows |= first > counts[port];
        counts[port] = Math.max(counts[port], end);
    }

    /** Moves its clock, and returns what turns out to be missing before that. */
    List<Lack> beat(long run, Message.Beat beat) {
        if (run != runs.lastEntry().getKey() || beat.clockNanos() == 0) {
            return List.of();
        }
        for (int port = 0; port < beat.counts().size(); port++) {
            count(run, port, beat.counts().get(port), beat.counts().get(port));
        }
        List<Lack> lacks = new ArrayList<>();
        if (isNewRun && beat.sinceNanos() != clockNanos) {
            // A run that starts before the last has ended may count packets twice.
            lacks.add(new Lack(
                    number, Math.min(clockNanos, beat.sinceNanos()), Math.max(clockNanos, beat.sinceNanos()), false));
        }
        if (hasLostRows) {
            lacks.add(new Lack(number, clockNanos, Math.max(clockNanos + 1, beat.clockNanos()), false));
        }
        if (beat.clockNanos() >= clockNanos && !beat.values().values().equals(valuesAt(Long.MAX_VALUE))) {
            valuesFrom.put(
                    isNewRun ? clockNanos : beat.clockNanos(), beat.values().values());
        }
        isNewRun = false;
        hasLostRows = false;
        clockNanos = Math.max(clockNanos, beat.clockNanos());
        return lacks;
    }

    /** Null if it has not told. */
    @Nullable
    Map<String, String> valuesAt(long nanos) {
        Map.Entry<Long, Map<String, String>> values = valuesFrom.floorEntry(nanos);
        return values == null ? null : values.getValue();
    }

    /** Forgets the values that ended before this time, and returns when they next change. */
    long nextChange(long nanos) {
        valuesFrom.headMap(requireNonNullElse(valuesFrom.floorKey(nanos), 0L)).clear();
        return requireNonNullElse(valuesFrom.higherKey(nanos), Long.MAX_VALUE);
    }
}
