package io.tapscope.rts;

import io.tapscope.rts.store.Journal;
import java.time.Duration;

/**
 * What one standing query may use.
 *
 * @param memoryBytes the budget for its state, or 0 for the one that it defines, or else a quarter of the server's
 * @param quotaBytes the size of its journal, beyond which the oldest rows go
 * @param retention how long its journal keeps a row
 */
public record Limits(long memoryBytes, long quotaBytes, Duration retention) {
    public static final Limits DEFAULTS = new Limits(0, 1L << 30, Duration.ofDays(7));

    public Limits {
        if (memoryBytes != 0) {
            Settings.requireMemory(memoryBytes);
        }
        if (quotaBytes < Journal.MIN_QUOTA_BYTES) {
            throw new IllegalArgumentException("quota must be at least 1 MiB");
        }
        if (retention.compareTo(Duration.ofSeconds(1)) < 0 || retention.toDays() > 36_500) {
            throw new IllegalArgumentException("retention must be from a second to a hundred years");
        }
    }
}
