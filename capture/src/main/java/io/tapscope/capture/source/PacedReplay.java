package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.DamageException;
import io.tapscope.registry.node.Command;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.agrona.collections.LongArrayList;

/**
 * Replays files at a multiple of the speed at which they were recorded, and as exactly as any replay. A packet is due
 * when the earliest of all unread packets is, so disorder and stray timestamps hold nothing up.
 */
final class PacedReplay implements PacketSource {
    private static final long TICK_NANOS = 5_000_000;

    /** A longer silence in the files is taken for a break between captures, and skipped. */
    private static final long LONGEST_SILENCE_NANOS = 600_000_000_000L;

    private final FileReplay files;
    private final int chunkBytes;
    private final double speed;

    /** For each packet of the current chunk, the earliest time of it and all that are unread after it. */
    private final LongArrayList dueNanos = new LongArrayList();

    private volatile boolean finished;
    private int delivered;
    private long originNanos;
    private long wallOriginNanos;
    private long announcedNanos;

    PacedReplay(FileReplay files, int chunkBytes, double speed) {
        this.files = files;
        this.chunkBytes = chunkBytes;
        this.speed = speed;
    }

    @Override
    public int usefulThreads() {
        return 1;
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        try (ChunkBuffer buffer = new ChunkBuffer(chunkBytes)) {
            files.learnTimes();
            while (goesOn(receiver) && files.earliestUnreadNanos() != ChunkSupply.EXHAUSTED) {
                Chunk chunk = files.take(buffer);
                if (chunk != null) {
                    schedule(chunk, buffer.batch);
                    chunk.forEachBatch(buffer.batch, batch -> deliver(batch, receiver));
                }
            }
        } catch (InternalError | DamageException fault) {
            files.opened().blame(fault);
        }
        files.opened().requireNoneShrank(null);
    }

    @Override
    public double progress() {
        return files.progress();
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public List<InputProblem> problems() {
        return files.problems();
    }

    @Override
    public void close() {
        files.close();
    }

    private void schedule(Chunk chunk, PacketBatch scratch) {
        dueNanos.clear();
        delivered = 0;
        chunk.again().forEachBatch(scratch, batch -> {
            for (int i = 0; i < batch.size(); i++) {
                dueNanos.addLong(batch.timestampNanos[i]);
            }
        });
        long earliest = files.earliestUnreadNanos();
        for (int i = dueNanos.size() - 1; i >= 0; i--) {
            earliest = Math.min(earliest, dueNanos.getLong(i));
            dueNanos.setLong(i, earliest);
        }
    }

    private void deliver(PacketBatch batch, PacketReceiver receiver) {
        int count = batch.size();
        for (int from = 0; from < count && goesOn(receiver); ) {
            long next = dueNanos.getLong(delivered + from);
            long now = streamNanos(next);
            int to = from;
            while (to < count && dueNanos.getLong(delivered + to) <= now) {
                to++;
            }
            if (Math.min(now, next) > announcedNanos) {
                announcedNanos = Math.min(now, next);
                receiver.accept(new Command.Heartbeat(announcedNanos));
            }
            receiver.applyEdits(announcedNanos);
            if (to > from) {
                receiver.accept(batch.part(from, to));
            } else {
                LockSupport.parkNanos(TICK_NANOS);
            }
            from = to;
        }
        delivered += count;
    }

    /** Where the replay should stand by now, given the time of the next packet. */
    private long streamNanos(long next) {
        long wall = System.nanoTime();
        long now = originNanos
                + (long) Math.min((wall - wallOriginNanos) * speed, (double) (Long.MAX_VALUE / 2 - originNanos / 2));
        if (wallOriginNanos == 0 || next - now > LONGEST_SILENCE_NANOS) {
            originNanos = next;
            wallOriginNanos = wall;
            return next;
        }
        return now;
    }

    private boolean goesOn(PacketReceiver receiver) {
        return !finished && receiver.wantsMore();
    }
}
