package io.tapscope.appliance.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.output.Snapshot;
import java.io.IOError;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp.Capability;

/**
 * Redraws a table on the terminal, from a thread of its own so that a slow terminal holds up no query. Closing it gives
 * the terminal back as it was, with the last table printed on it.
 */
public final class Screen implements AutoCloseable {
    private static final long REDRAW_MILLIS = 250;
    private static final Size UNKNOWN_SIZE = Size.of(80, 24);

    /** Under the last table there is room for the closing words and the shell's prompt. */
    private static final int SPARE_LINES = 6;

    private final Supplier<Snapshot> latest;
    private final Runnable quit;
    private final SystemTerminal system;
    private final Terminal terminal;
    private final Attributes former;
    private final Thread onExit = new Thread(this::restore);
    private List<AttributedString> drawn = List.of();
    private Size drawnSize = UNKNOWN_SIZE;
    private boolean closed;

    /** The key {@code q} calls {@code quit}. */
    public Screen(Supplier<Snapshot> latest, Runnable quit) throws IOException {
        this.latest = latest;
        this.quit = quit;
        system = SystemTerminal.open(TerminalBuilder.SystemOutput.ForcedSysOut, false);
        if (system.isDumb()) {
            system.close();
            throw new IOException("cannot redraw on this terminal; add --format table");
        }
        terminal = system.get();
        former = terminal.getAttributes();
        Runtime.getRuntime().addShutdownHook(onExit);
        Attributes keys = new Attributes(former);
        keys.setLocalFlag(Attributes.LocalFlag.ICANON, false);
        keys.setLocalFlag(Attributes.LocalFlag.ECHO, false);
        keys.setControlChar(Attributes.ControlChar.VMIN, 1);
        // Ctrl-Z would leave the shell on this screen.
        keys.setControlChar(Attributes.ControlChar.VSUSP, 0);
        terminal.setAttributes(keys);
        terminal.puts(Capability.enter_ca_mode);
        terminal.puts(Capability.cursor_invisible);
        terminal.puts(Capability.clear_screen);
        Thread.ofPlatform().name("screen").daemon().start(this::redrawUntilClosed);
    }

    @Override
    public void close() {
        restore();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // The hook finds nothing left to do.
        }
    }

    private synchronized void redrawUntilClosed() {
        try {
            while (!closed) {
                draw();
                // JLine's reader would keep a thread waiting, which takes a key from whoever reads next.
                if (System.in.available() > 0
                        && new String(System.in.readNBytes(System.in.available()), UTF_8).contains("q")) {
                    quit.run();
                }
                wait(REDRAW_MILLIS);
            }
        } catch (IOException | IOError | InterruptedException terminalIsGone) {
            quit.run();
        }
    }

    /** Each line is placed by itself, so a character whose width the terminal sees differently spoils no other. */
    private void draw() {
        Size size = size();
        List<AttributedString> lines = page(size.getColumns(), size.getRows());
        if (!size.equals(drawnSize)) {
            terminal.puts(Capability.clear_screen);
            drawn = List.of();
        }
        for (int i = 0; i < Math.max(lines.size(), drawn.size()); i++) {
            AttributedString line = i < lines.size() ? lines.get(i) : AttributedString.EMPTY;
            if (i >= drawn.size() || !line.equals(drawn.get(i))) {
                terminal.puts(Capability.cursor_address, i, 0);
                line.print(terminal);
                terminal.puts(Capability.clr_eol);
            }
        }
        terminal.flush();
        drawn = lines;
        drawnSize = size;
    }

    private synchronized void restore() {
        if (closed) {
            return;
        }
        closed = true;
        // The interrupt that ends a watch must not cut this short.
        boolean interrupted = Thread.interrupted();
        try (system) {
            terminal.puts(Capability.clear_screen);
            terminal.puts(Capability.exit_ca_mode);
            terminal.puts(Capability.cursor_normal);
            terminal.flush();
            terminal.setAttributes(former);
            Size size = size();
            page(size.getColumns(), Math.max(size.getRows() - SPARE_LINES, SPARE_LINES))
                    .forEach(line -> line.println(terminal));
            terminal.flush();
        } catch (IOException | IOError terminalIsGone) {
            // There is nothing to restore, and nobody to tell.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The last column stays empty, since writing there scrolls some terminals. */
    private List<AttributedString> page(int columns, int rows) {
        return Page.of(latest.get(), columns - 1, rows, ZoneId.systemDefault());
    }

    private Size size() {
        Size size = terminal.getSize();
        return size.getColumns() > 1 && size.getRows() > 0 ? size : UNKNOWN_SIZE;
    }
}
