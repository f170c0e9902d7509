package io.tapscope.appliance.cli;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.control.Reply;
import io.tapscope.appliance.control.Snapshots;
import io.tapscope.appliance.output.Snapshot;
import io.tapscope.appliance.top.Screen;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Shows a server's snapshots as a table that is redrawn. Anything else is passed on, below the last table. */
final class WatchedTable implements Reply, AutoCloseable {
    private final Reply rest;
    private final Runnable quit;
    private volatile @Nullable Snapshot latest;
    private @Nullable Screen screen;

    WatchedTable(Reply rest, Runnable quit) {
        this.rest = rest;
        this.quit = quit;
    }

    @Override
    public void text(String text) throws IOException {
        latest = Snapshots.parse(text);
        if (screen == null) {
            screen = new Screen(() -> requireNonNull(latest), quit);
        }
    }

    @Override
    public void rows(byte[] lines, long nextPosition) throws IOException {
        close();
        rest.rows(lines, nextPosition);
    }

    @Override
    public void gap(String message) throws IOException {
        close();
        rest.gap(message);
    }

    @Override
    public void error(String message, boolean wrongUse) throws IOException {
        close();
        rest.error(message, wrongUse);
    }

    @Override
    public void close() {
        if (screen != null) {
            screen.close();
            screen = null;
        }
    }
}
