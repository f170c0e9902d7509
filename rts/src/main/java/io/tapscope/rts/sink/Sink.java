package io.tapscope.rts.sink;

import io.tapscope.registry.cluster.Publication;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A destination of a query's rows, which one thread at a time calls. After any exception it is closed and, if its rows
 * are journaled, opened again and given them from its last acknowledgment on.
 */
public interface Sink {
    /**
     * The rows that a sink is for.
     *
     * @param schema that of the batches
     * @param shape without a time column that depends on a parameter, since its meaning can change in mid-stream
     * @param windowNanos the length that their windows have now; 0 if they are single events
     * @param publication null unless the rows are messages for a cluster
     */
    record Subject(
            String query,
            Schema schema,
            Shape shape,
            LongSupplier windowNanos,
            @Nullable Publication publication) {}

    /** Makes sinks of the text that declares them, and does nothing else yet. */
    @FunctionalInterface
    interface Factory {
        /** For a server that has no sinks. */
        Factory NONE = (text, _) -> {
            throw new IllegalArgumentException("there is no sink '" + text + "' here; remove it");
        };

        /** Throws an {@link IllegalArgumentException} if the text is wrong, or does not suit the rows. */
        Sink make(String text, Subject subject);

        /** Where this sink sends its rows. It takes over the backlog of an earlier one with the same target. */
        default String targetOf(String text) {
            return text;
        }

        /** Throws an {@link IllegalArgumentException} if one query cannot have all of these. */
        default void requireCompatible(List<String> texts) {}

        /** Whether this sink takes a tap's share of the query, for a cluster to finish. */
        default boolean isCluster(String text) {
            return false;
        }
    }

    void open(Ledger ledger) throws IOException;

    /**
     * Takes the next rows.
     *
     * @param position that of the first
     * @param clockNanos the time of the stream when the query gave them
     */
    void write(TupleBatch rows, long position, long clockNanos) throws IOException, InterruptedException;

    /** It has had all rows that the query gave up to this time of the stream. */
    default void advance(long clockNanos) throws IOException {}

    /** Rows may be missing here, between those that it has had and those that follow. */
    default void cut() throws IOException {}

    /** No rows follow, so it is to deliver all that it holds. */
    default void finish() throws IOException {}

    /** Lets go of everything, also of rows that it has not acknowledged. */
    default void close() {}
}
