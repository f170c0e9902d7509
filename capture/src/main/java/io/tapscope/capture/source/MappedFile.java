package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A capture file read in place. One thread frames it while others already take its chunks, earliest first, so
 * overlapping and unsorted files close their windows as soon as any order of reading would allow.
 */
final class MappedFile implements ChunkSupply {
    private final Framer framer;
    private final MemorySegment bytes;
    private final PriorityQueue<PacketChunk> unread = new PriorityQueue<>(new EarliestFirst());
    private final AtomicLong takenBytes = new AtomicLong();
    private volatile long earliestUnreadNanos;
    private volatile boolean closed;
    private boolean framed;

    private static final class EarliestFirst implements Comparator<PacketChunk> {
        @Override
        public int compare(PacketChunk left, PacketChunk right) {
            int byTime = Long.compare(left.earliestNanos(), right.earliestNanos());
            return byTime != 0 ? byTime : Long.compare(left.position(), right.position());
        }
    }

    MappedFile(Input input, MemorySegment bytes, int chunkBytes) {
        this.bytes = bytes;
        framer = new Framer(input, chunkBytes);
    }

    /** The framing pass. */
    void frame(PacketBatch scratch) {
        long end = bytes.address() + bytes.byteSize();
        try {
            PacketChunk chunk = framer.frame(bytes.address(), end, scratch);
            for (; chunk != null && !closed; chunk = framer.frame(chunk.to(), end, scratch)) {
                offer(chunk);
            }
            if (!closed) {
                framer.finish(framer.offset() < bytes.byteSize());
            }
        } catch (InternalError fault) {
            framer.fail(FileReplay.SHRANK);
        } finally {
            synchronized (this) {
                framed = true;
                updateEarliest();
                notifyAll();
            }
        }
    }

    @Override
    public long earliestUnreadNanos() {
        return earliestUnreadNanos;
    }

    @Override
    public synchronized void learnTimes() {
        awaitFraming(false);
    }

    @Override
    public boolean isBusy() {
        return false;
    }

    @Override
    public synchronized @Nullable Chunk take(ChunkBuffer buffer) {
        awaitFraming(true);
        PacketChunk chunk = unread.poll();
        updateEarliest();
        takenBytes.addAndGet(chunk == null ? 0 : chunk.to() - chunk.from());
        return chunk;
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
        closed = true;
    }

    private synchronized void offer(PacketChunk chunk) {
        if (chunk.earliestNanos() != Long.MAX_VALUE) {
            unread.add(chunk);
            notifyAll();
        }
    }

    private void updateEarliest() {
        if (framed) {
            PacketChunk first = unread.peek();
            earliestUnreadNanos = first == null ? EXHAUSTED : first.earliestNanos();
        }
    }

    private void awaitFraming(boolean orAnyChunk) {
        try {
            while (!framed && (!orAnyChunk || unread.isEmpty())) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while framing", interrupted);
        }
    }
}
