package io.tapscope.rts;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.store.ResultLog;
import io.tapscope.rts.store.RowDecoder;
import io.tapscope.rts.store.StoredRows;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a standing query in order, at its own pace: one that falls behind reads from the journal, and slows
 * nobody. It belongs to one thread at a time.
 */
public final class Watch implements AutoCloseable {
    private final String query;
    private final ResultLog log;
    private final ResultLog.Subscription subscription;
    private final Schema schema;
    private final RowDecoder decoder;
    private final Row row;
    private long skippedUntilNanos = -1;
    private boolean closed;

    Watch(String query, ResultLog log, From from) {
        this.query = query;
        this.log = log;
        long position = switch (from) {
            case From.Edge edge -> edge.oldest() ? log.firstAvailable(0) : log.end();
            case From.Position at -> at.position();
            case From.Time at -> {
                long second = Math.clamp(at.time().getEpochSecond(), 0, Long.MAX_VALUE / 1_000_000_000);
                skippedUntilNanos = second * 1_000_000_000;
                yield Math.min(log.journal().positionBefore(skippedUntilNanos), log.end());
            }
        };
        if (position < 0 || position > log.end()) {
            throw new QueryException(query + " has no position " + position + "; its next row will be at " + log.end());
        }
        schema = log.journal().header().schema();
        subscription = log.subscribe(position);
        decoder = new RowDecoder(schema);
        row = new Row(schema);
    }

    /** The query's columns, without what is inferred about their order and range. */
    public Schema schema() {
        return schema;
    }

    /** The position of the next row. A watch {@link From.Position from} there goes on with no gap and no repeat. */
    public long position() {
        return subscription.position();
    }

    /**
     * Waits up to this long for rows, and calls {@code action} with each of the next few. A row is valid only during
     * that call.
     *
     * @return false once the query has ended, been dropped or {@link #failure failed}, and all of its rows are read
     */
    public boolean poll(Duration wait, Consumer<Row> action) throws GapException, IOException, InterruptedException {
        return pollBatch(
                wait,
                batch -> row.forEach(batch, current -> {
                    action.accept(current);
                    subscription.moveTo(position() + 1);
                }));
    }

    /** The same, for sinks that read rows in place, by the {@link Layout} of the schema. */
    public boolean pollBatch(Duration wait, Consumer<TupleBatch> action)
            throws GapException, IOException, InterruptedException {
        if (closed) {
            throw new IllegalStateException("this watch is closed");
        }
        boolean hadEnded = log.hasEnded();
        if (!subscription.await(wait)) {
            return !hadEnded;
        }
        long position = position();
        StoredRows rows = subscription.read();
        if (rows.first() > position) {
            subscription.moveTo(rows.first());
            throw new GapException(query, position, rows.first());
        }
        if (rows.untilNanos() > skippedUntilNanos) {
            skippedUntilNanos = -1;
            action.accept(decoder.decode(rows, position));
        }
        subscription.moveTo(rows.end());
        return true;
    }

    /** Whether more rows can be read without waiting. */
    public boolean isBehind() {
        return position() < log.end();
    }

    /** Why the query stopped; null if it runs, or ended in order. */
    public @Nullable String failure() {
        return log.failure();
    }

    @Override
    public void close() {
        closed = true;
        subscription.close();
        decoder.close();
    }
}
