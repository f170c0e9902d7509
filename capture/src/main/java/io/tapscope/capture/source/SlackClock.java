package io.tapscope.capture.source;

/**
 * The clock of an input that cannot be read ahead. It trails the timestamps by a slack, and depends only on their
 * sequence, so what is late is the same however the bytes arrive.
 */
final class SlackClock {
    /** So many packets in a row, each far behind, show that the capturing host's clock was set back. */
    private static final int STEP_PACKETS = 4;

    private static final long SMALLEST_STEP_NANOS = 10_000_000_000L;

    private final long slackNanos;
    private long clockNanos;
    private long lastNanos;
    private int farBehind;

    SlackClock(long slackNanos) {
        this.slackNanos = slackNanos;
    }

    /** Takes the next timestamp, and returns the clock against which that packet is judged. */
    long observe(long timestampNanos) {
        farBehind = clockNanos - timestampNanos > SMALLEST_STEP_NANOS ? farBehind + 1 : 0;
        // Only two packets in a row move the clock, so that one stray timestamp closes nothing.
        long confirmed = Math.max(0, Math.min(timestampNanos, lastNanos) - slackNanos);
        clockNanos = farBehind == STEP_PACKETS ? confirmed : Math.max(clockNanos, confirmed);
        lastNanos = timestampNanos;
        return clockNanos;
    }

    /** Moves on through a silence. The slack counts twice, since capture tools hold packets back for up to a second. */
    long idle(long silentNanos) {
        clockNanos = Math.max(clockNanos, Math.max(0, lastNanos + silentNanos - slackNanos) - slackNanos);
        return clockNanos;
    }

    long lastNanos() {
        return lastNanos;
    }
}
