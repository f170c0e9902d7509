package io.tapscope.rts.engine;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.HdrHistogram.AtomicHistogram;

/** How long one node's pieces of work took, to within 1%. Any thread may record and read. */
public final class Latencies implements LongConsumer {
    private static final long RESOLUTION_NANOS = 100;
    private static final long LONGEST_NANOS = 3_600_000_000_000L;

    private final AtomicHistogram histogram = new AtomicHistogram(RESOLUTION_NANOS, LONGEST_NANOS, 2);

    @Override
    public void accept(long nanos) {
        histogram.recordValue(Math.clamp(nanos, 0, LONGEST_NANOS));
    }

    public Duration atPercentile(double percentile) {
        return Duration.ofNanos(histogram.getTotalCount() == 0 ? 0 : histogram.getValueAtPercentile(percentile));
    }
}
