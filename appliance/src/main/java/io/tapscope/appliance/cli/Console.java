package io.tapscope.appliance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.output.Format;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a command's input and output go. Rows go to {@code out}, and all else to {@code err}.
 *
 * @param in names standard input as a file: if it is a regular one it is replayed exactly, and otherwise as a pipe
 */
public record Console(Path in, OutputStream out, Kind outKind, PrintStream err, boolean errIsTerminal) {
    private static final int FILE_TYPE_MASK = 0xf000;
    private static final int FIFO = 0x1000;
    private static final int SOCKET = 0xc000;
    private static final int STAT_GROUP = 2;
    private static final int STAT_TERMINAL_GROUP = 5;

    public enum Kind {
        TERMINAL,
        /** A failure to write means that the reader has had enough. */
        PIPE,
        FILE
    }

    public static Console ofProcess() {
        return new Console(
                Path.of("/dev/stdin"),
                new FileOutputStream(FileDescriptor.out),
                kindOf(Path.of("/dev/stdout")),
                System.err,
                kindOf(Path.of("/dev/stderr")) == Kind.TERMINAL);
    }

    /** One whose rows end at an interrupt, also in the middle of a large window. */
    Console interruptible() {
        OutputStream checked = new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (Thread.currentThread().isInterrupted()) {
                    throw new Outputs.ReaderLeftException();
                }
                this.out.write(bytes, offset, length);
            }
        };
        return new Console(in, checked, outKind, err, errIsTerminal);
    }

    /** One that shows only errors. */
    Console silenced() {
        return new Console(in, OutputStream.nullOutputStream(), Kind.FILE, err, false);
    }

    /** Whether the process has the keyboard too, on a terminal that can move its cursor. */
    boolean canRedraw() {
        return outKind == Kind.TERMINAL
                && kindOf(in) == Kind.TERMINAL
                && !System.getenv().getOrDefault("TERM", "").matches("|dumb.*")
                && isInForeground();
    }

    /** The format that is asked for, or else the one that suits the output. */
    Format format(@Nullable Format asked) {
        if (asked != null && !asked.isText() && outKind == Kind.TERMINAL) {
            throw new UsageException("this format is not for a terminal; send it to a file or a pipe");
        }
        return asked != null ? asked : outKind == Kind.TERMINAL ? Format.TABLE : Format.CSV;
    }

    public void print(String text) throws IOException {
        try {
            out.write(text.getBytes(UTF_8));
        } catch (IOException failure) {
            if (outKind != Kind.PIPE) {
                throw failure;
            }
        }
    }

    /** A job in the background is stopped if it changes the terminal's modes. */
    private static boolean isInForeground() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"));
            String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return afterName[STAT_GROUP].equals(afterName[STAT_TERMINAL_GROUP]);
        } catch (IOException notLinux) {
            return true;
        }
    }

    /** {@link System#console} cannot tell: it is there only if standard input is a terminal too. */
    private static Kind kindOf(Path stream) {
        try {
            int type = (Integer) Files.getAttribute(stream, "unix:mode") & FILE_TYPE_MASK;
            if (type == FIFO || type == SOCKET) {
                return Kind.PIPE;
            }
            String device = stream.toRealPath().toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console")
                    ? Kind.TERMINAL
                    : Kind.FILE;
        } catch (IOException closedOrDeleted) {
            return Kind.FILE;
        }
    }
}
