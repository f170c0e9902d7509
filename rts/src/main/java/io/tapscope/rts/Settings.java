package io.tapscope.rts;

import io.tapscope.capture.source.PacketSources;
import java.time.Duration;

/**
 * How a run uses the machine. None of these changes the rows of a replay of files.
 *
 * @param threads the most capture threads, or 0 for as many as suit the source and the machine
 * @param memoryBytes the budget for the state of all queries
 * @param slack how long a window of live or piped input waits for packets that arrive out of order
 * @param chunkBytes how much of a file a capture thread takes at a time
 */
public record Settings(int threads, long memoryBytes, Duration slack, int chunkBytes) {
    public static final int MAX_THREADS = 256;
    public static final long MIN_MEMORY_BYTES = 1 << 20;
    public static final Duration MAX_SLACK = Duration.ofDays(365);

    public Settings {
        require(threads >= 0 && threads <= MAX_THREADS, "threads must be from 1 to " + MAX_THREADS);
        require(memoryBytes >= MIN_MEMORY_BYTES, "memory must be at least 1 MiB");
        require(!slack.isNegative() && slack.compareTo(MAX_SLACK) <= 0, "slack must be from 0 to a year");
        require(chunkBytes >= 1 && chunkBytes <= 1 << 30, "a chunk must be from 1 byte to 1 GiB");
    }

    /** As much memory as the JVM's largest heap (normally a quarter of the machine's), and a slack of one second. */
    public static Settings defaults() {
        return new Settings(0, Runtime.getRuntime().maxMemory(), Duration.ofSeconds(1), PacketSources.CHUNK_BYTES);
    }

    public Settings withThreads(int count) {
        require(count >= 1, "threads must be from 1 to " + MAX_THREADS);
        return new Settings(count, memoryBytes, slack, chunkBytes);
    }

    public Settings withMemoryBytes(long bytes) {
        return new Settings(threads, bytes, slack, chunkBytes);
    }

    public Settings withSlack(Duration wait) {
        return new Settings(threads, memoryBytes, wait, chunkBytes);
    }

    public Settings withChunkBytes(int bytes) {
        return new Settings(threads, memoryBytes, slack, bytes);
    }

    int threadsOr(int suitable) {
        return threads == 0 ? Math.min(MAX_THREADS, suitable) : threads;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
