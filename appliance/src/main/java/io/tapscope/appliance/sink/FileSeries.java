package io.tapscope.appliance.sink;

import static java.util.Objects.requireNonNull;

import io.tapscope.rts.sink.Ledger;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one sink in a directory. A file is written under a hidden name, then recorded in the ledger, and then
 * renamed. So after a crash at any point, each row is in one file.
 */
final class FileSeries {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String PARTIAL = ".partial";

    private final Path directory;
    private final String query;
    private final String extension;
    private final long kept;
    private final boolean ofRun;
    private @Nullable Ledger ledger;

    /** A file that is being written. */
    static final class Draft extends OutputStream {
        private final String stem;
        private final Path path;
        private final FileOutputStream file;
        private long bytes;
        private boolean committed;

        private Draft(String stem, Path path, boolean ofRun) throws IOException {
            this.stem = stem;
            this.path = path;
            file = ofRun
                    ? RunDrafts.create(path)
                    : new FileOutputStream(Files.createFile(path).toFile());
        }

        long bytes() {
            return bytes;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] from, int offset, int length) throws IOException {
            file.write(from, offset, length);
            bytes += length;
        }

        void discard() {
            RunDrafts.forget(path);
            try (file) {
                if (!committed) {
                    Files.delete(path);
                }
            } catch (IOException failure) {
                // The next start removes it.
            }
        }
    }

    /** Of the files of this query and format, only the last {@code kept} stay. */
    FileSeries(Path directory, String query, String extension, long kept, boolean ofRun) {
        this.ofRun = ofRun;
        this.directory = directory;
        this.query = query;
        this.extension = extension;
        this.kept = kept;
    }

    /** Finishes a renaming that was cut off, and removes drafts, whose rows come again. */
    void open(Ledger progress) throws IOException {
        ledger = progress;
        Files.createDirectories(directory);
        if (!progress.note().isEmpty() && Files.exists(draftOf(progress.note()))) {
            reveal(progress.note());
        }
        for (Path draft : matching("\\..*\\." + progress.id() + "\\.tmp")) {
            Files.delete(draft);
        }
        RunDrafts.removeLeftOvers(directory);
    }

    Draft begin(long startNanos, long position) throws IOException {
        String digits = Long.toString(position);
        String stem = query + "-" + TIME.format(Instant.ofEpochSecond(0, startNanos)) + "-"
                + "0".repeat(Math.max(0, 12 - digits.length())) + digits;
        Files.createDirectories(directory);
        return new Draft(stem, draftOf(stem), ofRun);
    }

    /** The draft has the rows before {@code end}. */
    void publish(Draft draft, boolean partial, long end) throws IOException {
        String name = draft.stem + (partial ? PARTIAL : "");
        draft.file.getFD().sync();
        if (Files.notExists(draft.path)) {
            throw new IOException(draft.path + " was removed while it was being written");
        }
        // A commit that fails may have reached the disk all the same, so only the next start can tell.
        draft.committed = true;
        requireNonNull(ledger).commit(end, name);
        reveal(name);
        // Not earlier, since that ends its lock.
        draft.file.close();
        RunDrafts.forget(draft.path);
        if (kept != Long.MAX_VALUE) {
            List<Path> all =
                    matching(Pattern.quote(query) + "-\\d{8}T\\d{6}Z-\\d{12,}(_\\d+)?(\\.partial)?\\." + extension);
            for (Path old : all.subList(0, (int) Math.max(0, all.size() - kept))) {
                Files.deleteIfExists(old);
            }
        }
    }

    private void reveal(String name) throws IOException {
        String stem = name.replace(PARTIAL, "");
        for (int copy = 1; ; copy++) {
            try {
                String free = stem + (copy == 1 ? "" : "_" + copy) + name.substring(stem.length());
                Files.move(draftOf(name), directory.resolve(free + "." + extension));
                return;
            } catch (FileAlreadyExistsException taken) {
                // An earlier run wrote this interval.
            }
        }
    }

    private Path draftOf(String name) {
        return directory.resolve("." + name.replace(PARTIAL, "") + (ofRun ? RunDrafts.MARK : "") + "."
                + requireNonNull(ledger).id() + ".tmp");
    }

    private List<Path> matching(String regex) throws IOException {
        Predicate<String> matches = Pattern.compile(regex).asMatchPredicate();
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> matches.test(file.getFileName().toString()))
                    .sorted()
                    .toList();
        }
    }
}
