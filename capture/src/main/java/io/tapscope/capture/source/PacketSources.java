package io.tapscope.capture.source;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.feed.FeedSchema;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens capture files, directories of them, and pipes. */
public final class PacketSources {
    /** Large enough that taking one costs nothing, and small enough that threads stay close together in time. */
    public static final int CHUNK_BYTES = 1 << 20;

    /** Takes the number of a path that was given, and a file that is at or below it. */
    @FunctionalInterface
    public interface FeedChooser {
        Supplier<FeedSchema> choose(int path, Path file);
    }

    private PacketSources() {}

    /**
     * Opens paths as one stream, and starts to frame them. A directory stands for the files in and below it, by name.
     *
     * @param feeds what the lines of each file hold; null if they are captures
     * @param slack how long a window waits for stragglers, if the only input is a pipe
     */
    public static PacketSource open(List<Path> paths, @Nullable FeedChooser feeds, Duration slack, int chunkBytes)
            throws IOException {
        List<Input> inputs = inputs(paths, feeds);
        return inputs.size() == 1 && inputs.getFirst().file() == null
                ? new PipeSource(inputs.getFirst(), slack)
                : new FileReplay(inputs, chunkBytes);
    }

    /** Replays the files of a source at {@code speed} times their own pace. A pipe sets its pace itself. */
    public static PacketSource paced(PacketSource source, int chunkBytes, double speed) {
        return source instanceof FileReplay files ? new PacedReplay(files, chunkBytes, speed) : source;
    }

    /** Takes the lines of a feed from whoever connects. */
    public static PacketSource listen(InetSocketAddress address, Supplier<FeedSchema> feed, Duration slack)
            throws IOException {
        return new PipeSource(new FeedListener(address, feed), slack);
    }

    /** Reads logs to their ends, and closes no window before. */
    public static PacketSource replay(List<RecordSupply> logs, IntFunction<Supplier<FeedSchema>> feeds) {
        List<RecordChunker> chunkers = new ArrayList<>();
        for (int i = 0; i < logs.size(); i++) {
            chunkers.add(new RecordChunker(logs.get(i), i, feeds.apply(i), new BadLines(false)));
        }
        return new RecordReplay(chunkers);
    }

    /** Reads a log that has no end, as a pipe. */
    public static PacketSource tail(RecordSupply log, Supplier<FeedSchema> feed, Duration slack) {
        return new PipeSource(new RecordChunker(log, 0, feed, new BadLines(true)), slack);
    }

    /** Takes each datagram that comes to a UDP port for a packet. */
    public static PacketSource receive(InetSocketAddress address, Duration slack) throws IOException {
        return new PipeSource(new DatagramSource(address), slack);
    }

    /** Reads each capture that is closed in a directory, or moved into it, from now on. */
    public static PacketSource follow(Path directory, Duration slack) throws IOException {
        return new FollowedDirectory(directory, slack);
    }

    /** No packets, for queries over stored rows. */
    public static PacketSource none() throws IOException {
        return new FileReplay(List.of(), CHUNK_BYTES);
    }

    private static List<Input> inputs(List<Path> paths, @Nullable FeedChooser feeds) throws IOException {
        List<Input> inputs = new ArrayList<>();
        for (int i = 0; i < paths.size(); i++) {
            Path path = paths.get(i);

            if (Files.isDirectory(path)) {
                for (Path file : filesBelow(path)) {
                    inputs.add(input(file, inputs.size(), false, feeds == null ? null : feeds.choose(i, file)));
                }
            } else if (Files.exists(path)) {
                inputs.add(input(path, inputs.size(), true, feeds == null ? null : feeds.choose(i, path)));
            } else {
                throw new NoSuchFileException(path.toString());
            }
        }
        if (inputs.isEmpty() || inputs.size() > Framer.MAX_INPUTS) {
            throw new IOException("a run reads from 1 to " + Framer.MAX_INPUTS + " files, not " + inputs.size());
        }
        return inputs;
    }

    /** Reads a stream as a pipe, and closes it at its end. */
    public static PacketSource open(
            String name, InputStream stream, @Nullable Supplier<FeedSchema> feed, Duration slack) {
        return new PipeSource(new Input(name, 0, null, () -> stream, true, feed), slack);
    }

    private static Input input(Path path, int number, boolean wasNamed, @Nullable Supplier<FeedSchema> feed) {
        Path file = Files.isRegularFile(path) ? path : null;
        return new Input(path.toString(), number, file, () -> new FileInputStream(path.toFile()), wasNamed, feed);
    }

    private static List<Path> filesBelow(Path directory) throws IOException {
        List<Path> files;
        try (Stream<Path> found = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            // Hidden files are the half-written copies of rsync and the like.
            files = found.filter(path -> Files.isRegularFile(path) && !isHidden(directory.relativize(path)))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException failure) {
            throw requireNonNull(failure.getCause());
        }
        if (files.isEmpty()) {
            throw new FileSystemException(directory.toString(), null, "the directory holds no files");
        }
        return files;
    }

    private static boolean isHidden(Path relative) {
        return (File.separator + relative).contains(File.separator + ".");
    }
}
