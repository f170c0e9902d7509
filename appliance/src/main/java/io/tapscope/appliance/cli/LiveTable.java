package io.tapscope.appliance.cli;

import io.tapscope.appliance.output.LatestRows;
import io.tapscope.appliance.top.Screen;
import io.tapscope.rts.Query;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Shows a query of a live run as a table that is redrawn. */
final class LiveTable implements AutoCloseable {
    private final Tapscope tapscope;
    private final boolean deliversToSinks;
    private @Nullable LatestRows rows;
    private @Nullable Screen screen;

    LiveTable(Tapscope tapscope, boolean deliversToSinks) {
        this.tapscope = tapscope;
        this.deliversToSinks = deliversToSinks;
    }

    /** False if the rows are to be printed one after another, as are those that come only at the end. */
    boolean takes(Query query, Console console) {
        if (!tapscope.isEndless() || !console.canRedraw() || !query.isStanding() || hasSinks()) {
            return false;
        }
        rows = new LatestRows(query.name(), query.schema(), query.shape(), 0);
        query.subscribeToBatches(rows);
        return true;
    }

    /** For when capture has begun, so that a failure to start finds the terminal untouched. */
    void start() {
        LatestRows latest = rows;
        if (latest != null) {
            try {
                screen = new Screen(() -> latest.snapshot(tapscope.lostPackets()), tapscope::finish);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    /** They report their troubles on standard error, which the table would hide. */
    private boolean hasSinks() {
        return deliversToSinks
                && tapscope.queries().all().stream()
                        .anyMatch(query -> !query.sinks().isEmpty());
    }

    @Override
    public void close() {
        if (screen != null) {
            screen.close();
        }
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }
}
