package io.tapscope.codegen.table;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The directories in which queries find tables and other queries, and the files that are in use. */
public final class Library {
    private static final int MAX_FILE_BYTES = 512 << 20;

    private final List<Path> directories;
    private final boolean confined;
    private final Map<List<Object>, WeakReference<Watched<?>>> inUse = new ConcurrentHashMap<>();

    /** If it is {@code confined}, no name or link leads out of the directories. */
    public Library(List<Path> directories, boolean confined) {
        this.directories = List.copyOf(directories);
        this.confined = confined;
    }

    /**
     * What a file holds, read now unless it is in use in the same {@code form} and has not changed.
     *
     * @throws IllegalArgumentException with a message for the user, if it cannot be found or read
     */
    @SuppressWarnings("unchecked")
    public <T> Watched<T> open(String name, Object form, Duration interval, Function<byte[], T> parser) {
        List<Object> key = List.of(name, form, interval);
        WeakReference<Watched<?>> known = inUse.get(key);
        Watched<?> watched = known == null ? null : known.get();
        if (watched == null || watched.hasChanged()) {
            inUse.values().removeIf(reference -> reference.get() == null);
            Watched<T> fresh = new Watched<>(name, () -> find(name), interval, parser);
            // Queries that hold the earlier one still need it refreshed.
            if (known != null) {
                inUse.put(List.of(known), known);
            }
            inUse.put(key, new WeakReference<>(fresh));
            return fresh;
        }
        return (Watched<T>) watched;
    }

    /** Reads again the files that have changed, and tells of those that it must refuse. One thread calls it. */
    public void refresh(Consumer<String> notices) {
        for (WeakReference<Watched<?>> reference : inUse.values()) {
            Watched<?> watched = reference.get();
            if (watched != null) {
                watched.refresh(notices);
            }
        }
    }

    /** Throws an {@link IllegalArgumentException} if it cannot be found or read. */
    public byte[] read(String name) {
        return read(name, find(name));
    }

    static byte[] read(String name, Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new IllegalArgumentException(name + " is over the limit of 512 MiB");
            }
            return Files.readAllBytes(file);
        } catch (IOException unreadable) {
            throw new IllegalArgumentException(name + " cannot be read: " + unreadable, unreadable);
        }
    }

    private Path find(String name) {
        if (confined && directories.isEmpty()) {
            throw new IllegalArgumentException(
                    "this server reads no files; start it with --library DIR, and put " + name + " there");
        }
        for (Path directory : directories) {
            try {
                Path file = directory.resolve(name).toRealPath();
                if (Files.isRegularFile(file) && (!confined || file.startsWith(directory.toRealPath()))) {
                    return file;
                }
            } catch (IOException | InvalidPathException notHere) {
                // The message below is the same, so that it tells nothing of files outside.
            }
        }
        throw new IllegalArgumentException("there is no file " + name + " in "
                + directories.stream().map(Path::toString).distinct().collect(joining(" or "))
                + (confined ? "" : "; name its directory with --library DIR"));
    }
}
