package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The private directory of one server, which holds a lock on it. Each query has a file, so dropping needs no space. */
public final class StateDirectory implements AutoCloseable {
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");
    private static final String LOCK = "lock";
    private static final String SCRIPTS = "scripts.json";

    private final Path root;
    private final Path queries;
    private final FileChannel lock;

    public StateDirectory(Path root) throws IOException {
        this.root = root;
        Files.createDirectories(root, PosixFilePermissions.asFileAttribute(PRIVATE));
        makePrivate(root);
        lock = FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (lock.tryLock() == null) {
                throw new OverlappingFileLockException();
            }
            queries = Files.createDirectories(root.resolve("queries"));
            Files.createDirectories(journals(root));
        } catch (OverlappingFileLockException taken) {
            lock.close();
            throw new IOException(
                    "a server is running on " + root + " already; stop it, or use another directory", taken);
        } catch (IOException failure) {
            lock.close();
            throw failure;
        }
    }

    public static Path journalOf(Path root, String query) {
        return journals(root).resolve(query.toLowerCase(Locale.ROOT));
    }

    /** Each comes after the one that it reads. */
    public List<SavedQuery> load() throws IOException {
        List<SavedQuery> saved = new ArrayList<>();
        for (Path file : entries(queries)) {
            if (file.getFileName().toString().matches("[^.]+\\.json")) {
                saved.add(JsonFiles.read(file, SavedQuery.class));
            }
        }
        saved.sort(Comparator.comparingLong(SavedQuery::order));
        return saved;
    }

    public void save(SavedQuery query) throws IOException {
        JsonFiles.write(fileOf(query.name()), query);
    }

    public void forget(String query) throws IOException {
        Files.deleteIfExists(fileOf(query));
        JsonFiles.force(queries);
    }

    public SavedScripts loadScripts() throws IOException {
        Path file = root.resolve(SCRIPTS);
        return Files.exists(file) ? JsonFiles.read(file, SavedScripts.class) : new SavedScripts(List.of());
    }

    public void save(SavedScripts scripts) throws IOException {
        JsonFiles.write(root.resolve(SCRIPTS), scripts);
    }

    /** Where queries spill, unless another directory is named. */
    public Path spill() throws IOException {
        return Files.createDirectories(root.resolve("spill"), PosixFilePermissions.asFileAttribute(PRIVATE));
    }

    public Path root() {
        return root;
    }

    /** The directories of all journals, also those of dropped queries. */
    public List<Path> journals() throws IOException {
        return entries(journals(root));
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }

    static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : entries(path)) {
                deleteTree(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Never takes over a directory that others use, such as /tmp, or one whose owner could swap its files. */
    private static void makePrivate(Path root) throws IOException {
        Path probe = Files.createTempFile(root, ".", "");
        boolean own = Files.getOwner(probe).equals(Files.getOwner(root));
        Files.delete(probe);
        if (!own) {
            throw new IOException(root + " belongs to another user; keep the state in a directory of your own");
        }
        if (!Files.getPosixFilePermissions(root).equals(PRIVATE)) {
            if (((Integer) Files.getAttribute(root, "unix:mode") & 01000) != 0
                    && entries(root).size() > 0) {
                throw new IOException(root + " is shared with other users; keep the state in a directory below it");
            }
            Files.setPosixFilePermissions(root, PRIVATE);
        }
    }

    private static Path journals(Path root) {
        return root.resolve("journals");
    }

    private Path fileOf(String query) {
        return queries.resolve(query.toLowerCase(Locale.ROOT) + ".json");
    }
}
