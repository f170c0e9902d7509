package io.tapscope.rts.sink;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.store.SinkProgress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongSupplier;

/** The last node of a query in a replay, which waits for its sink. If the sink fails, so does the query. */
public final class DirectDelivery implements Node<TupleBatch>, Ledger {
    private final Sink sink;
    private final String id = SinkProgress.newId();
    private LongSupplier clock = () -> 0;
    private long position;
    private long heartbeatNanos;
    private long lost;
    private String lossReason = "";
    private boolean done;

    @FunctionalInterface
    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    public DirectDelivery(Sink sink) throws IOException {
        this.sink = sink;
        sink.open(this);
    }

    /** As rows arrive, {@code clockNanos} tells the time of their stream. */
    public DirectDelivery following(LongSupplier clockNanos) {
        clock = clockNanos;
        return this;
    }

    @Override
    public void accept(TupleBatch batch) {
        long nanos = clock.getAsLong();
        attempt(() -> sink.write(batch, position, nanos == Long.MAX_VALUE ? heartbeatNanos : nanos));
        position += batch.size();
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat heartbeat) {
            heartbeatNanos = heartbeat.clockNanos();
            attempt(() -> sink.advance(heartbeatNanos));
        } else if (command instanceof Command.End) {
            end();
        }
    }

    /** For the end of the run. Rows of a query that did not get there are delivered as incomplete. */
    public void cutShort() {
        if (!done) {
            attempt(sink::cut);
            end();
        }
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public void acknowledge(long next) {}

    @Override
    public void commit(long next, String note) {}

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public String note() {
        return "";
    }

    @Override
    public void lose(long rows, String reason) {
        lost += rows;
        lossReason = reason;
    }

    private void end() {
        attempt(sink::finish);
        done = true;
        sink.close();
        if (lost > 0) {
            throw new UncheckedIOException(
                    new IOException(lost + (lost == 1 ? " is lost: " : " are lost: ") + lossReason));
        }
    }

    private void attempt(Step step) {
        done = true;
        try {
            step.run();
            done = false;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new IOException("the run was interrupted", stopped));
        } finally {
            if (done) {
                sink.close();
            }
        }
    }
}
