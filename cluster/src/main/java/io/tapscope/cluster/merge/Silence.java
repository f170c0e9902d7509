package io.tapscope.cluster.merge;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Lets the clock go on without taps that have said nothing for some time, that long behind the others. */
final class Silence {
    private final long waitMillis;
    private final long[] clocks;
    private final long[] movedMillis;
    private final Deque<Lead> leads = new ArrayDeque<>();
    private long overdueNanos;

    /** When the foremost tap got to a time. */
    private record Lead(long millis, long clockNanos) {}

    Silence(int taps, long waitMillis, long nowMillis) {
        this.waitMillis = waitMillis;
        clocks = new long[taps];
        movedMillis = new long[taps];
        Arrays.fill(movedMillis, nowMillis);
    }

    /** How far the clock may go. */
    long clockNanos(List<Tap> taps, long nowMillis) {
        long lead = taps.stream().mapToLong(Tap::clockNanos).max().orElseThrow();
        if (lead > (leads.isEmpty() ? overdueNanos : leads.getLast().clockNanos)) {
            leads.add(new Lead(nowMillis, lead));
        }
        while (!leads.isEmpty() && nowMillis - leads.getFirst().millis >= waitMillis) {
            overdueNanos = leads.removeFirst().clockNanos;
        }
        long clock = Long.MAX_VALUE;
        for (Tap tap : taps) {
            if (tap.clockNanos() != clocks[tap.number()]) {
                clocks[tap.number()] = tap.clockNanos();
                movedMillis[tap.number()] = nowMillis;
            }
            boolean isSilent = nowMillis - movedMillis[tap.number()] >= waitMillis;
            clock = Math.min(clock, isSilent ? Math.max(tap.clockNanos(), overdueNanos) : tap.clockNanos());
        }
        return clock;
    }
}
