package io.tapscope.appliance.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The process's terminal. JLine opens it only once at a time, so a table within the shell borrows the shell's. */
public final class SystemTerminal implements Closeable {
    private static @Nullable Terminal inUse;

    private final Terminal terminal;
    private final boolean isBorrowed;

    private SystemTerminal(Terminal terminal, boolean isBorrowed) {
        this.terminal = terminal;
        this.isBorrowed = isBorrowed;
    }

    /** With {@code takesSignals}, Ctrl-C goes to JLine's line editor. */
    public static synchronized SystemTerminal open(TerminalBuilder.SystemOutput output, boolean takesSignals)
            throws IOException {
        if (inUse != null) {
            return new SystemTerminal(inUse, true);
        }
        inUse = TerminalBuilder.builder()
                .systemOutput(output)
                // The other providers start whatever is called "test" on the path.
                .provider("ffm")
                .nativeSignals(takesSignals)
                .graphemeCluster(false)
                .dumb(true)
                .encoding(UTF_8)
                .build();
        return new SystemTerminal(inUse, false);
    }

    public Terminal get() {
        return terminal;
    }

    public boolean isDumb() {
        return terminal.getType().startsWith(Terminal.TYPE_DUMB);
    }

    @Override
    public void close() throws IOException {
        if (!isBorrowed) {
            synchronized (SystemTerminal.class) {
                inUse = null;
            }
            terminal.close();
        }
    }
}
