package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A capture thread's end of its ring. When the ring is full, a replay waits. Live capture keeps the messages in a
 * backlog instead, which takes the burst of a closing window; a node whose own part of it is too large is congested.
 */
public final class RingWriter {
    private static final long MAX_BACKLOG_BYTES = 128 << 20;

    private final OneToOneRingBuffer ring;
    private final Pace pace;
    private final Thread reader;
    private final IdleStrategy whileFull = StreamManager.newIdleStrategy(Pace.REPLAY);
    private final Queue<Waiting> backlog = new ArrayDeque<>();
    private final Allocator backlogMemory = new Allocator(Budget.unlimited());
    private volatile boolean abandoned;

    /** The place in the ring of the message that is being written, or -1 if it is in the backlog. */
    private int claimed;

    private record Waiting(
            int type, long address, int bytes, @Nullable ChannelWriter owner) {}

    RingWriter(OneToOneRingBuffer ring, Pace pace, Thread reader) {
        this.ring = ring;
        this.pace = pace;
        this.reader = reader;
    }

    /** Shows the high-level thread where in the stream this thread carried out the next command. */
    public void mark(long atNanos) {
        writeWord(TupleRing.MARKER, atNanos);
    }

    /** Moves what fits from the backlog to the ring, and says whether that was all. */
    public boolean drain() {
        for (Waiting next = backlog.peek(); next != null; next = backlog.peek()) {
            int index = ring.tryClaim(next.type, next.bytes);
            if (index < 0) {
                LockSupport.unpark(reader);
                return false;
            }
            Memory.copy(next.address, ring.buffer().addressOffset() + index, next.bytes);
            ring.commit(index);
            backlogMemory.free(backlog.remove().address);
            if (next.owner != null) {
                next.owner.backlogBytes -= next.bytes;
            }
        }
        return true;
    }

    /** What has found no room in the ring. */
    public long backlogBytes() {
        return backlogMemory.usedBytes();
    }

    /** Waits until the backlog is in the ring, as the thread ends. */
    public void finish() {
        whileFull.reset();
        while (!drain() && !abandoned) {
            whileFull.idle();
        }
        LockSupport.unpark(reader);
    }

    Output open(int channel, NodeSpec node) {
        return new ChannelWriter(channel << TupleRing.KIND_BITS, node);
    }

    /** For the reader, which will not read again: the writer must stop waiting. */
    void abandon() {
        abandoned = true;
    }

    /** For the reader, once the capture thread has ended. */
    void free() {
        backlogMemory.close();
    }

    private void writeWord(int type, long word) {
        Memory.putWord(claim(type, Long.BYTES, null), word);
        commit();
        // Tuples wait for the next heartbeat to wake the reader, which saves a system call for each batch.
        if (pace != Pace.REPLAY) {
            LockSupport.unpark(reader);
        }
    }

    /** Returns where to write the body. */
    private long claim(int type, int bodyBytes, @Nullable ChannelWriter owner) {
        int bytes = Long.BYTES + bodyBytes;
        claimed = drain() ? ring.tryClaim(type, bytes) : -1;
        whileFull.reset();
        while (claimed < 0 && pace != Pace.LIVE && !abandoned) {
            LockSupport.unpark(reader);
            whileFull.idle();
            claimed = ring.tryClaim(type, bytes);
        }
        long message = claimed >= 0 ? ring.buffer().addressOffset() + claimed : backlogMemory.allocate(bytes);
        if (claimed < 0) {
            backlog.add(new Waiting(type, message, bytes, owner));
            if (owner != null) {
                owner.backlogBytes += bytes;
            }
        }
        Memory.putWord(message, System.nanoTime());
        return message + Long.BYTES;
    }

    private void commit() {
        if (claimed >= 0) {
            ring.commit(claimed);
        }
    }

    private final class ChannelWriter implements Output {
        private final int channelBits;
        private final TupleCodec codec;
        private final Budget budget;
        private long backlogBytes;

        ChannelWriter(int channelBits, NodeSpec node) {
            this.channelBits = channelBits;
            codec = new TupleCodec(new Layout(node.schema()));
            budget = node.budget();
        }

        @Override
        public void accept(TupleBatch batch) {
            if (!abandoned) {
                write(batch, 0, batch.size());
            }
        }

        /** A change of parameters reaches the high level by way of its marker. */
        @Override
        public void accept(Command command) {
            if (command instanceof Command.Heartbeat beat) {
                writeWord(channelBits | TupleRing.HEARTBEAT, beat.clockNanos());
            } else if (command instanceof Command.End) {
                writeWord(channelBits | TupleRing.END, 0);
            }
        }

        @Override
        public boolean isCongested() {
            return backlogBytes > Math.min(MAX_BACKLOG_BYTES, budget.limitBytes() / 4);
        }

        @Override
        public boolean needsEveryHeartbeat() {
            return pace != Pace.REPLAY;
        }

        @Override
        public long backlogBytes() {
            return backlogBytes;
        }

        private void write(TupleBatch batch, int from, int count) {
            long bytes = TupleCodec.HEADER_BYTES + codec.encodedBytes(batch, from, count);
            if (Long.BYTES + bytes <= ring.maxMsgLength()) {
                codec.encode(batch, from, count, claim(channelBits | TupleRing.TUPLES, (int) bytes, this));
                commit();
            } else if (count > 1) {
                write(batch, from, count / 2);
                write(batch, from + count / 2, count - count / 2);
            } else {
                throw new LimitException("a row has " + bytes + " bytes and the limit is " + ring.maxMsgLength()
                        + "; select fewer or shorter strings");
            }
        }
    }
}
