package io.tapscope.rts;

import io.tapscope.capture.source.PacketSources;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a run uses the machine. None of these changes the rows of a replay of files.
 *
 * @param threads the most capture threads, or 0 for as many as suit the source and the machine
 * @param memoryBytes the budget for the state of all queries
 * @param slack how long a window of live or piped input waits for packets that arrive out of order
 * @param chunkBytes how much of a file a capture thread takes at a time
 * @param spillDirectory where state beyond its budget goes; null for a temporary one, or a server's state directory
 * @param spillQuotaBytes the most that one query may have there
 * @param sharing whether queries share work
 */
public record Settings(
        int threads,
        long memoryBytes,
        Duration slack,
        int chunkBytes,
        @Nullable Path spillDirectory,
        long spillQuotaBytes,
        boolean sharing) {
    public static final int MAX_THREADS = 256;
    public static final long MIN_MEMORY_BYTES = 1 << 20;
    public static final Duration MAX_SLACK = Duration.ofDays(365);
    public static final long DEFAULT_SPILL_QUOTA_BYTES = 16L << 30;

    public Settings {
        require(threads >= 0 && threads <= MAX_THREADS, "threads must be from 1 to " + MAX_THREADS);
        requireMemory(memoryBytes);
        require(!slack.isNegative() && slack.compareTo(MAX_SLACK) <= 0, "slack must be from 0 to a year");
        require(chunkBytes >= 1 && chunkBytes <= 1 << 30, "a chunk must be from 1 byte to 1 GiB");
        require(spillQuotaBytes >= 0, "spill-quota cannot be negative");
    }

    /** As much memory as the JVM's largest heap (normally a quarter of the machine's), and a slack of one second. */
    public static Settings defaults() {
        return new Settings(
                0,
                Runtime.getRuntime().maxMemory(),
                Duration.ofSeconds(1),
                PacketSources.CHUNK_BYTES,
                null,
                DEFAULT_SPILL_QUOTA_BYTES,
                true);
    }

    public Settings withThreads(int count) {
        require(count >= 1, "threads must be from 1 to " + MAX_THREADS);
        return new Settings(count, memoryBytes, slack, chunkBytes, spillDirectory, spillQuotaBytes, sharing);
    }

    public Settings withMemoryBytes(long bytes) {
        return new Settings(threads, bytes, slack, chunkBytes, spillDirectory, spillQuotaBytes, sharing);
    }

    public Settings withSlack(Duration wait) {
        return new Settings(threads, memoryBytes, wait, chunkBytes, spillDirectory, spillQuotaBytes, sharing);
    }

    public Settings withChunkBytes(int bytes) {
        return new Settings(threads, memoryBytes, slack, bytes, spillDirectory, spillQuotaBytes, sharing);
    }

    public Settings withSpillDirectory(Path directory) {
        return new Settings(threads, memoryBytes, slack, chunkBytes, directory, spillQuotaBytes, sharing);
    }

    /** With 0, a query that outgrows its budget fails. */
    public Settings withSpillQuotaBytes(long bytes) {
        return new Settings(threads, memoryBytes, slack, chunkBytes, spillDirectory, bytes, sharing);
    }

    public Settings withSharing(boolean shares) {
        return new Settings(threads, memoryBytes, slack, chunkBytes, spillDirectory, spillQuotaBytes, shares);
    }

    int threadsOr(int suitable) {
        return threads == 0 ? Math.min(MAX_THREADS, suitable) : threads;
    }

    /** Throws an {@link IllegalArgumentException} if no query can do with so little. */
    static void requireMemory(long bytes) {
        require(bytes >= MIN_MEMORY_BYTES, "memory must be at least 1 MiB");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
