package io.tapscope.capture.feed;

import io.tapscope.registry.type.Schema;
import java.time.Duration;
import java.util.List;

/**
 * What the lines of a feed hold. Rows are ordered by the {@code clock} field, as packets are by their timestamps.
 *
 * @param number its place among the feeds of its source
 * @param clock the index of that field, or -1
 * @param nanosPerUnit what 1 in that field stands for
 */
public record FeedSchema(String name, int number, List<FeedField> fields, int clock, long nanosPerUnit) {
    /** The clock of a decreasing field is this less its value. */
    public static final long LAST_CLOCK = Long.MAX_VALUE - 2;

    /** For a table. */
    public static FeedSchema unordered(String name, List<FeedField> fields) {
        return new FeedSchema(name, 0, List.copyOf(fields), -1, 1);
    }

    public Schema schema() {
        return new Schema(fields.stream().map(FeedField::column).toList(), 0);
    }

    /** How far a row may be behind an earlier one, by its declaration. */
    public Duration band() {
        return Duration.ofNanos(
                clock < 0 ? 0 : (long) (fields.get(clock).column().ordering().band() * nanosPerUnit));
    }
}
