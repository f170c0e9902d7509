package io.tapscope.appliance.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.DoubleSupplier;

/** Shows on a terminal how far a long replay has come. It steps aside while rows are printed to the same terminal. */
final class ProgressBar implements AutoCloseable {
    private static final long FIRST_AFTER_MILLIS = 1000;
    private static final long REDRAW_MILLIS = 200;
    private static final int WIDTH = 30;
    private static final String ERASE_LINE = "\r\033[K";

    private final DoubleSupplier progress;
    private final Console console;
    private final long startNanos = System.nanoTime();
    private boolean shown;
    private boolean withinLine;
    private boolean closed;

    ProgressBar(DoubleSupplier progress, Console console, boolean wanted) {
        this.progress = progress;
        this.console = console;
        if (wanted && console.errIsTerminal()) {
            Thread.ofPlatform().name("progress").daemon().start(this::redrawUntilClosed);
        }
    }

    /** The console's output, such that rows and the bar never share a line. */
    OutputStream guardedOutput() {
        return console.outKind() != Console.Kind.TERMINAL
                ? console.out()
                : new FilterOutputStream(console.out()) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        synchronized (ProgressBar.this) {
                            erase();
                            out.write(bytes, offset, length);
                            withinLine = length > 0 && bytes[offset + length - 1] != '\n';
                        }
                    }
                };
    }

    @Override
    public synchronized void close() {
        closed = true;
        erase();
        notifyAll();
    }

    private synchronized void redrawUntilClosed() {
        try {
            for (long pause = FIRST_AFTER_MILLIS; !closed; pause = REDRAW_MILLIS) {
                wait(pause);
                double share = progress.getAsDouble();
                if (!closed && !withinLine && share > 0) {
                    draw(share);
                }
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private void draw(double share) {
        int filled = (int) (share * WIDTH);
        long secondsLeft = Math.round((System.nanoTime() - startNanos) / 1e9 * (1 - share) / share);
        console.err()
                .print(ERASE_LINE + "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + (int) (share * 100)
                        + "%, " + secondsLeft + " s left");
        console.err().flush();
        shown = true;
    }

    private void erase() {
        if (shown) {
            console.err().print(ERASE_LINE);
            console.err().flush();
            shown = false;
        }
    }
}
