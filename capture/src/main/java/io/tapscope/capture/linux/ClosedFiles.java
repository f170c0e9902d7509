package io.tapscope.capture.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tells which files of a directory their writer has closed. The JDK's watch service reports only changes. */
public final class ClosedFiles implements AutoCloseable {
    private static final int NONBLOCKING = 0x800;
    private static final int CLOSE_WRITE = 0x8;
    private static final int MOVED_TO = 0x80;
    private static final int QUEUE_OVERFLOW = 0x4000;
    private static final int WATCH_REMOVED = 0x8000;
    private static final int EVENT_BYTES = 16;

    private final int descriptor;
    private final ByteBuffer events = SystemCalls.struct(4096);

    public ClosedFiles(Path directory) throws IOException {
        if (!System.getProperty("os.name").equals("Linux") || !Files.isDirectory(directory)) {
            throw new FileSystemException(
                    directory.toString(), null, "only an existing directory on Linux can be followed");
        }
        String failure = "cannot follow " + directory;
        descriptor = (int) SystemCalls.check(Libc.CALLS.inotifyInit(NONBLOCKING | Libc.CLOSE_ON_EXEC), failure);
        try {
            SystemCalls.check(
                    Libc.CALLS.inotifyAddWatch(descriptor, (directory + "\0").getBytes(UTF_8), CLOSE_WRITE | MOVED_TO),
                    failure);
        } catch (IOException refused) {
            close();
            throw refused;
        }
    }

    /** The names of the files that were closed or moved here since the last call, in that order. */
    public List<String> poll(Consumer<String> trouble) {
        List<String> names = new ArrayList<>();
        for (long end = read(); end > 0; end = read()) {
            for (int at = 0; at < end; at += EVENT_BYTES + events.getInt(at + 12)) {
                int kind = events.getInt(at + 4);
                if ((kind & QUEUE_OVERFLOW) != 0) {
                    trouble.accept("files were closed faster than they could be read, and some are left out");
                } else if ((kind & WATCH_REMOVED) != 0) {
                    trouble.accept("the directory was removed or unmounted, so no more files will be read");
                } else {
                    names.add(UTF_8.decode(events.slice(at + EVENT_BYTES, events.getInt(at + 12)))
                            .toString()
                            .replace("\0", ""));
                }
            }
        }
        return names;
    }

    @Override
    public void close() {
        Libc.CALLS.close(descriptor);
    }

    private long read() {
        return Libc.CALLS.read(descriptor, events, events.capacity());
    }
}
