package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RecordDescriptor;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * The lock-free ring from one capture thread to the high-level thread. All low-level nodes of that thread share it; a
 * message's type gives its channel and its kind. A writer waits for room, so nothing is dropped.
 */
final class TupleRing implements MessageHandler {
    private static final int CAPACITY_BYTES = 8 << 20;
    private static final int MESSAGES_PER_READ = 256;
    private static final int TUPLES = 1;
    private static final int HEARTBEAT = 2;
    private static final int END = 3;
    private static final int KIND_BITS = 2;

    private final int producer;
    private final List<Channel> channels;
    private final OneToOneRingBuffer ring;
    private final long address;
    private final IdleStrategy whileFull = StreamManager.newIdleStrategy();
    private volatile boolean abandoned;

    TupleRing(int producer, List<Channel> channels, Allocator allocator) {
        this.producer = producer;
        this.channels = channels;
        address = allocator.allocate(CAPACITY_BYTES + RingBufferDescriptor.TRAILER_LENGTH);
        // A writer zeroes the header after its message, so the rest stays untouched until a run needs it.
        Memory.zero(address, RecordDescriptor.HEADER_LENGTH);
        Memory.zero(address + CAPACITY_BYTES, RingBufferDescriptor.TRAILER_LENGTH);
        ring = new OneToOneRingBuffer(new UnsafeBuffer(address, CAPACITY_BYTES + RingBufferDescriptor.TRAILER_LENGTH));
    }

    /** For the capture thread. */
    Receiver<TupleBatch> writer(int channel, Schema schema) {
        return new ChannelWriter(channel << KIND_BITS, new TupleCodec(new Layout(schema)));
    }

    /** For the high-level thread: delivers some of what is waiting, and returns the number of messages. */
    int read() {
        return ring.read(this, MESSAGES_PER_READ);
    }

    /** Nobody will read again, so a writer must stop waiting. */
    void abandon() {
        abandoned = true;
    }

    @Override
    public void onMessage(int type, MutableDirectBuffer buffer, int index, int length) {
        Channel channel = channels.get(type >>> KIND_BITS);
        switch (type & ((1 << KIND_BITS) - 1)) {
            case TUPLES -> channel.tuples(address + index);
            case HEARTBEAT -> channel.heartbeat(producer, Memory.word(address + index));
            default -> channel.end(producer);
        }
    }

    private final class ChannelWriter implements Receiver<TupleBatch> {
        private final int channelBits;
        private final TupleCodec codec;

        ChannelWriter(int channelBits, TupleCodec codec) {
            this.channelBits = channelBits;
            this.codec = codec;
        }

        @Override
        public void accept(TupleBatch batch) {
            write(batch, 0, batch.size());
        }

        @Override
        public void accept(Command command) {
            int index = claim(command instanceof Command.Heartbeat ? HEARTBEAT : END, Long.BYTES);
            if (index >= 0) {
                Memory.putWord(address + index, command instanceof Command.Heartbeat beat ? beat.clockNanos() : 0);
                ring.commit(index);
            }
        }

        private void write(TupleBatch batch, int from, int count) {
            long bytes = TupleCodec.HEADER_BYTES + codec.encodedBytes(batch, from, count);
            if (bytes <= ring.maxMsgLength()) {
                int index = claim(TUPLES, (int) bytes);
                if (index >= 0) {
                    codec.encode(batch, from, count, address + index);
                    ring.commit(index);
                }
            } else if (count > 1) {
                write(batch, from, count / 2);
                write(batch, from + count / 2, count - count / 2);
            } else {
                throw new LimitException("a row has " + bytes + " bytes and the limit is " + ring.maxMsgLength()
                        + "; select fewer or shorter strings");
            }
        }

        private int claim(int kind, int bytes) {
            int index = ring.tryClaim(channelBits | kind, bytes);
            whileFull.reset();
            while (index < 0 && !abandoned) {
                whileFull.idle();
                index = ring.tryClaim(channelBits | kind, bytes);
            }
            return index;
        }
    }
}
