package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps a segment from being deleted while this process opens it. Chronicle would leak a mapping, or make the files
 * anew and wait for their header. Nobody waits here: the last one to open it does the deleting.
 */
final class SegmentGuard implements AutoCloseable {
    /** Ends the name of a segment that is being deleted. */
    static final String DELETED = ".deleted";

    /** Once for each reader. It is also the lock. */
    private static final List<Path> OPENING = new ArrayList<>();

    private static final Set<Path> DOOMED = new HashSet<>();

    private final Segment segment;

    /** Throws a {@link NoSuchFileException} if it is too late. */
    SegmentGuard(Segment segment) throws NoSuchFileException {
        this.segment = segment;
        synchronized (OPENING) {
            if (DOOMED.contains(segment.directory()) || !Files.isDirectory(segment.directory())) {
                throw new NoSuchFileException(segment.directory().toString());
            }
            OPENING.add(segment.directory());
        }
    }

    static void delete(Segment segment) throws IOException {
        Path directory = segment.directory();
        Path aside = directory.resolveSibling(directory.getFileName() + DELETED);
        synchronized (OPENING) {
            if (OPENING.contains(directory)) {
                DOOMED.add(directory);
                return;
            }
            DOOMED.remove(directory);
            if (Files.exists(directory)) {
                Files.move(directory, aside, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        StateDirectory.deleteTree(aside);
    }

    @Override
    public void close() throws IOException {
        synchronized (OPENING) {
            OPENING.remove(segment.directory());
            if (!DOOMED.contains(segment.directory())) {
                return;
            }
        }
        delete(segment);
    }
}
