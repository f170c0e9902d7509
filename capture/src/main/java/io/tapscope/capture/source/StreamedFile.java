package io.tapscope.capture.source;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A compressed file, a feed, or a pipe among other inputs. Threads take turns to decompress a chunk and then process it
 * side by side. Learning the times means decompressing twice, so until that is asked for, all windows stay open.
 */
final class StreamedFile implements ChunkSupply {
    private final Input input;
    private final int chunkBytes;
    private final Chunker framer;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong takenBytes = new AtomicLong();

    /** For each chunk, the earliest time in it or in any after it. Empty until learnt. */
    private long[] earliestFrom = {};

    private int taken;
    private volatile boolean timesAreSettled;
    private volatile long earliestUnreadNanos;

    StreamedFile(Input input, int chunkBytes) {
        this.input = input;
        this.chunkBytes = chunkBytes;
        timesAreSettled = input.file() == null;
        framer = input.chunker(
                () -> Compression.decompress(new Counted(input.opener().open(), takenBytes)));
    }

    @Override
    public long earliestUnreadNanos() {
        return earliestUnreadNanos;
    }

    @Override
    public void learnTimes() {
        if (timesAreSettled) {
            return;
        }
        lock.lock();
        try {
            if (!timesAreSettled && !framer.hasEnded()) {
                earliestFrom = scan();
                updateEarliest();
            }
            timesAreSettled = true;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean isBusy() {
        return lock.isLocked();
    }

    @Override
    public @Nullable Chunk take(ChunkBuffer buffer) {
        lock.lock();
        try {
            // What a writer appended after the scan is left out, since its times are unknown.
            Chunk chunk = earliestUnreadNanos == EXHAUSTED ? null : framer.next(buffer, chunkBytes);
            taken++;
            updateEarliest();
            return chunk;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public long takenBytes() {
        return takenBytes.get();
    }

    @Override
    public List<InputProblem> problems() {
        return framer.problems();
    }

    @Override
    public void close() {
        framer.close();
    }

    private long[] scan() {
        LongArrayList earliest = new LongArrayList();
        try (var buffer = new ChunkBuffer(chunkBytes);
                var second = input.chunker(
                        () -> Compression.decompress(input.opener().open()))) {
            while (!second.hasEnded()) {
                Chunk chunk = second.next(buffer, chunkBytes);
                earliest.addLong(chunk == null ? EXHAUSTED : chunk.earliestNanos());
            }
        }
        long[] times = earliest.toLongArray();
        for (int i = times.length - 2; i >= 0; i--) {
            times[i] = Math.min(times[i], times[i + 1]);
        }
        // Empty chunks at the end must not move the clock beyond the last packet.
        for (int i = 0; i < times.length; i++) {
            times[i] = times[i] != EXHAUSTED ? times[i] : i == 0 ? 0 : times[i - 1];
        }
        return times;
    }

    private void updateEarliest() {
        if (framer.hasEnded() || (earliestFrom.length > 0 && taken >= earliestFrom.length)) {
            earliestUnreadNanos = EXHAUSTED;
        } else if (earliestFrom.length > 0) {
            earliestUnreadNanos = earliestFrom[taken];
        }
    }
}
