package io.tapscope.registry.cluster;

import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;

/**
 * One record between a tap and a cluster. The rows of a run are numbered for each port, so that a reader can drop those
 * that come twice and miss none unawares.
 *
 * @param plan a fingerprint of the query, and of how it is split
 * @param run that of the {@link TapRun}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Message(long plan, long run, Body body) {
    /** The rows of a query that runs as a tap: one for each message. */
    public static final Schema SCHEMA = new Schema(
            List.of(
                    new Column("tuples", Type.INT, false, Long.SIZE, Ordering.NONE),
                    new Column("message", Type.STRING, false, Long.SIZE, Ordering.NONE)),
            0);

    public sealed interface Body {}

    /**
     * Partial aggregates or selected rows.
     *
     * @param windowEndNanos in a {@link TopK}, when their window closes
     * @param block as a {@link BlockWriter} makes it
     */
    public record Rows(int port, long first, int count, long windowEndNanos, byte[] block) implements Body {}

    /**
     * All rows up to this time have been sent.
     *
     * @param clockNanos {@link #ENDED} if the tap will never have more
     * @param sinceNanos from when the run has seen every packet
     * @param counts how many rows each port has had
     * @param values those that the parameters have from here on
     */
    public record Beat(long clockNanos, long sinceNanos, List<Long> counts, Parameters values) implements Body {
        public static final long ENDED = Long.MAX_VALUE;
    }

    /**
     * Some of the rows that a tap has for one window of a {@link TopK}.
     *
     * @param part the number of the first row of that window
     * @param end that of the row after its last, as far as the tap has read
     * @param border the largest value that is held back, {@link #NOTHING} or {@link #MORE_FOLLOWS}
     * @param places those of the block's rows, counted from the first of the part
     * @param answered keys that the tap has no further rows for
     */
    public record Offer(
            long part,
            long end,
            long windowEndNanos,
            long border,
            List<Long> places,
            byte[] block,
            List<String> answered)
            implements Body {
        public static final long NOTHING = -1;
        public static final long MORE_FOLLOWS = Long.MAX_VALUE;
    }

    /** For a tap: it is to offer the rows of a part that are above the quota, or have one of these keys. */
    public record Ask(long part, long windowEndNanos, long quota, List<String> keys) implements Body {}

    /** The tap no longer has the part that it was asked about. */
    public record Gone(long part, long windowEndNanos) implements Body {}

    /** For a tap: it will not be asked about the rows before this one. */
    public record Settled(long upTo) implements Body {}
}
