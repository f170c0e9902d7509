package io.tapscope.rts.engine;

/**
 * Decides on one capture thread how much to shed. It takes a step up for each period in which the thread or the high
 * level falls further behind or loses packets, and a step down after a few in which both keep up.
 */
final class Overload {
    static final long PERIOD_NANOS = 50_000_000;

    /** Far beyond the time for which the kernel gathers a block. */
    private static final long HIGH_LAG_NANOS = 100_000_000;

    private static final long LOW_LAG_NANOS = 50_000_000;
    private static final int CALM_PERIODS = 4;

    /** A closing window makes the backlog jump once. */
    private static final int GROWING_PERIODS = 3;

    private int level;
    private long periodStartNanos;
    private long leastLagNanos = Long.MAX_VALUE;
    private long formerLagNanos;
    private long formerBacklogBytes;
    private boolean lost;
    private int growing;
    private int calm;

    /** From 0, at which nothing is shed. */
    int level() {
        return level;
    }

    /** Notes how long ago the packets in hand arrived. */
    void lag(long nanos) {
        leastLagNanos = Math.min(leastLagNanos, nanos);
    }

    void loss() {
        lost = true;
    }

    /** The {@code backlogBytes} are those that have found no room in the ring. */
    void review(long nowNanos, long backlogBytes, int highestLevel) {
        if (Math.abs(nowNanos - periodStartNanos) < PERIOD_NANOS) {
            return;
        }
        long lagNanos = leastLagNanos == Long.MAX_VALUE ? 0 : leastLagNanos;
        growing = backlogBytes > formerBacklogBytes
                ? growing + 1
                : backlogBytes < formerBacklogBytes || backlogBytes == 0 ? 0 : growing;
        boolean losesGround = lost
                || (growing >= GROWING_PERIODS && backlogBytes > formerBacklogBytes)
                || (formerLagNanos > HIGH_LAG_NANOS && lagNanos >= formerLagNanos);
        calm = !lost && lagNanos < LOW_LAG_NANOS && backlogBytes == 0 ? calm + 1 : 0;
        level = Math.clamp(level + (losesGround ? 1 : 0) - calm / CALM_PERIODS, 0, highestLevel);
        calm %= CALM_PERIODS;
        periodStartNanos = nowNanos;
        formerLagNanos = lagNanos;
        formerBacklogBytes = backlogBytes;
        leastLagNanos = Long.MAX_VALUE;
        lost = false;
    }
}
