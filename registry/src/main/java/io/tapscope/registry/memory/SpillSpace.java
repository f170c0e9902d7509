package io.tapscope.registry.memory;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Where one query spills, and how much it may have there at a time. */
public final class SpillSpace {
    private final Path directory;
    private final long quotaBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    public SpillSpace(Path directory, long quotaBytes) {
        this.directory = directory;
        this.quotaBytes = quotaBytes;
    }

    public Path directory() {
        return directory;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public void charge(long bytes) {
        if (usedBytes.addAndGet(bytes) > quotaBytes) {
            refund(bytes);
            throw new LimitException("its state outgrew its memory budget and its spill quota of " + (quotaBytes >> 10)
                    + " KiB; raise --spill-quota or --memory, or make it hold fewer rows with a shorter window, fewer"
                    + " keys or a LIMIT");
        }
    }

    public void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
