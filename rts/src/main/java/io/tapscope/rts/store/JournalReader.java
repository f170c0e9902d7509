package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a journal forwards, through its segments. It needs only the directory, and no server. */
public final class JournalReader implements AutoCloseable {
    private final Path directory;
    private @Nullable SegmentReader current;
    private long doneUpTo = -1;

    public JournalReader(Path directory) {
        this.directory = directory;
    }

    /** The first record with a row at or after this position, which never falls; null if there is none yet. */
    public @Nullable StoredRows read(long position) throws IOException {
        while (true) {
            StoredRows rows = readCurrent(position);
            if (rows != null) {
                return rows;
            }
            Segment next = segmentFor(position);
            if (next == null) {
                return null;
            }
            // The writer may have added a last record before it went on to that segment.
            rows = readCurrent(position);
            if (rows != null) {
                return rows;
            }
            close();
            doneUpTo = next.first();
            try (var _ = new SegmentGuard(next)) {
                current = new SegmentReader(next);
            } catch (NoSuchFileException | RuntimeException expiredOrDamaged) {
                // The caller sees a gap in the positions.
            }
        }
    }

    @Override
    public void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    private @Nullable StoredRows readCurrent(long position) {
        try {
            StoredRows rows = current == null ? null : current.next();
            while (current != null && rows != null && rows.end() <= position) {
                rows = current.next();
            }
            return rows;
        } catch (RuntimeException | InternalError expiredOrDamaged) {
            close();
            return null;
        }
    }

    /** Of the segments not yet opened, the one that holds this position, or else the first after it. */
    private @Nullable Segment segmentFor(long position) throws IOException {
        Segment found = null;
        for (Segment segment : Files.isDirectory(directory) ? Segment.allOf(directory) : List.<Segment>of()) {
            if (segment.first() > doneUpTo && (found == null || segment.first() <= position)) {
                found = segment;
            }
        }
        return found;
    }
}
