package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows of one query, within a quota and a retention time. The oldest segment goes when either is exceeded.
 * Two kinds of empty file keep the books, since a name can change on a full disk: {@code sealed-END-BYTES} in each
 * finished segment, and {@code end-POSITION-NANOS} for rows that are in no segment any more, or never were.
 */
public final class Journal implements AutoCloseable {
    public static final long MIN_QUOTA_BYTES = 1 << 20;

    /** Of the tuples of one record. */
    static final int MAX_RECORD_BYTES = Segment.BLOCK_BYTES / 5;

    private static final int SEGMENTS = 8;
    private static final long LARGEST_SEGMENT_BYTES = 128 << 20;
    private static final long MOST_KEPT_FREE_BYTES = 64 << 20;
    private static final Pattern SEAL = Pattern.compile("sealed-(\\d+)-(\\d+)");
    private static final Pattern END = Pattern.compile("end-(\\d+)-(\\d+)");

    private final Path directory;
    private final JournalHeader header;
    private final long quotaBytes;
    private final FileStore disk;
    private final long keptFreeBytes;
    private final Deque<Sealed> sealed = new ArrayDeque<>();
    private @Nullable SegmentWriter writer;
    private @Nullable Path endMark;
    private long end;
    private long lastNanos;

    private record Sealed(Segment segment, long end, long bytes, long sealedMillis) {}

    private Journal(Path directory, JournalHeader header, long quotaBytes) throws IOException {
        this.directory = directory;
        this.header = header;
        this.quotaBytes = quotaBytes;
        disk = Files.getFileStore(directory);
        keptFreeBytes = Math.clamp(disk.getTotalSpace() / 8, 1 << 20, MOST_KEPT_FREE_BYTES);
        for (Path entry : StateDirectory.entries(directory)) {
            Matcher mark = END.matcher(entry.getFileName().toString());
            if (mark.matches()) {
                endMark = entry;
                end = Long.parseLong(mark.group(1));
                lastNanos = Long.parseLong(mark.group(2));
            } else if (entry.toString().endsWith(SegmentGuard.DELETED)) {
                StateDirectory.deleteTree(entry);
            }
        }
        for (Segment segment : Segment.allOf(directory)) {
            recover(segment);
        }
    }

    /** Goes on with the journal in this directory, or starts one. The directory must not hold that of another query. */
    public static Journal open(Path directory, JournalHeader header, long quotaBytes) throws IOException {
        Files.createDirectories(directory);
        if (!header.equals(JournalHeader.read(directory))) {
            try {
                header.write(directory);
            } catch (IOException unwritten) {
                // Nothing would ever expire a directory without a header.
                if (StateDirectory.entries(directory).isEmpty()) {
                    Files.delete(directory);
                }
                throw unwritten;
            }
        }
        return new Journal(directory, header, quotaBytes);
    }

    public Path directory() {
        return directory;
    }

    public JournalHeader header() {
        return header;
    }

    /** The position of the next row. */
    public synchronized long end() {
        return end;
    }

    public synchronized long bytes() {
        return sealed.stream().mapToLong(Sealed::bytes).sum() + (writer == null ? 0 : writer.bytes());
    }

    /** The first position from this one on that is stored, or else the end. */
    public synchronized long firstStored(long position) {
        for (Sealed part : sealed) {
            if (position < part.end) {
                return Math.max(position, part.segment.first());
            }
        }
        return Math.max(position, writer == null ? end : writer.segment.first());
    }

    /** A position before which no row was released after this time. */
    public synchronized long positionBefore(long nanos) {
        long position = 0;
        for (Sealed part : sealed) {
            position = part.segment.precedingNanos() <= nanos ? part.segment.first() : position;
        }
        position = writer != null && writer.segment.precedingNanos() <= nanos ? writer.segment.first() : position;
        return lastNanos <= nanos ? end : position;
    }

    /** Stores the next rows. If that fails, their positions are used up all the same. */
    synchronized void append(StoredRows rows, long nowMillis) throws IOException {
        try {
            write(rows, nowMillis);
        } catch (IOException | RuntimeException | InternalError failure) {
            try {
                seal(nowMillis);
            } finally {
                advance(rows);
                markEnd();
            }
            throw failure instanceof IOException plain ? plain : new IOException("writing failed: " + failure, failure);
        }
        advance(rows);
    }

    /** Removes the segments that are older than the retention time. */
    public synchronized void expire(long nowMillis) throws IOException {
        if (writer != null && nowMillis - writer.openedMillis > header.retentionMillis() / SEGMENTS) {
            seal(nowMillis);
        }
        while (!sealed.isEmpty() && nowMillis - sealed.getFirst().sealedMillis > header.retentionMillis()) {
            SegmentGuard.delete(sealed.removeFirst().segment);
        }
    }

    /** Removes the directory if it holds no rows, and says whether it did. */
    public synchronized boolean deleteIfEmpty() throws IOException {
        if (!sealed.isEmpty() || writer != null) {
            return false;
        }
        // A reader in another process can bring back the directory of an expired segment.
        for (Segment stray : Segment.allOf(directory)) {
            SegmentGuard.delete(stray);
        }
        boolean empty = Segment.allOf(directory).isEmpty();
        if (empty) {
            StateDirectory.deleteTree(directory);
        }
        return empty;
    }

    @Override
    public synchronized void close() throws IOException {
        seal(System.currentTimeMillis());
    }

    private void write(StoredRows rows, long nowMillis) throws IOException {
        long needed = SegmentWriter.bytesOf(rows) + SegmentWriter.OVERHEAD_BYTES;
        if (writer != null
                && writer.bytes() + SegmentWriter.bytesOf(rows)
                        > Math.min(LARGEST_SEGMENT_BYTES, quotaBytes / SEGMENTS)) {
            seal(nowMillis);
        }
        while (!sealed.isEmpty() && bytes() + needed > quotaBytes) {
            SegmentGuard.delete(sealed.removeFirst().segment);
        }
        if (disk.getUsableSpace() < keptFreeBytes + needed) {
            throw new IOException("the disk is full: under " + (keptFreeBytes >> 20) + " MiB are free");
        }
        if (writer == null) {
            writer = new SegmentWriter(Segment.startingAt(directory, end, lastNanos), nowMillis);
        }
        writer.append(rows);
    }

    private void advance(StoredRows rows) {
        end = rows.end();
        lastNanos = rows.untilNanos();
    }

    private void seal(long nowMillis) throws IOException {
        SegmentWriter finished = writer;
        if (finished != null) {
            writer = null;
            try (finished) {
                seal(new Sealed(finished.segment, end, finished.bytes(), nowMillis));
            }
        }
    }

    private void seal(Sealed part) throws IOException {
        if (part.end == part.segment.first()) {
            SegmentGuard.delete(part.segment);
            return;
        }
        sealed.add(part);
        markEnd();
        Files.createFile(part.segment.directory().resolve("sealed-" + part.end + "-" + part.bytes));
    }

    private void markEnd() throws IOException {
        Path mark = directory.resolve("end-" + end + "-" + lastNanos);
        endMark = endMark == null ? Files.createFile(mark) : Files.move(endMark, mark, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A segment without a seal was being written when its server was killed. */
    private void recover(Segment segment) throws IOException {
        for (Path file : StateDirectory.entries(segment.directory())) {
            Matcher seal = SEAL.matcher(file.getFileName().toString());
            if (seal.matches()) {
                sealed.add(new Sealed(
                        segment,
                        Long.parseLong(seal.group(1)),
                        Long.parseLong(seal.group(2)),
                        Files.getLastModifiedTime(file).toMillis()));
                return;
            }
        }
        long last = segment.first();
        long bytes = SegmentWriter.OVERHEAD_BYTES;
        try (SegmentReader reader = new SegmentReader(segment)) {
            for (StoredRows rows = reader.next(); rows != null; rows = reader.next()) {
                last = rows.end();
                bytes += SegmentWriter.bytesOf(rows);
                if (last > end) {
                    advance(rows);
                }
            }
        } catch (RuntimeException unreadable) {
            // Killed while it made the files, which then hold no rows. Anything else must not be taken for empty.
            if (StateDirectory.entries(segment.directory()).stream()
                    .anyMatch(file -> file.toString().endsWith(".cq4"))) {
                throw new IOException(segment.directory() + " cannot be read; move it away: " + unreadable, unreadable);
            }
        }
        seal(new Sealed(segment, last, bytes, System.currentTimeMillis()));
    }
}
