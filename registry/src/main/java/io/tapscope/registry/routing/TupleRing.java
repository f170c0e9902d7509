package io.tapscope.registry.routing;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import org.agrona.MutableDirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.ControlledMessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RecordDescriptor;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * The lock-free ring from one capture thread to the high-level thread, and its reading end. All low-level nodes of that
 * thread share it. A message's type gives its channel and its kind, and its first word when it was written.
 */
final class TupleRing implements ControlledMessageHandler {
    static final int TUPLES = 1;
    static final int HEARTBEAT = 2;
    static final int END = 3;

    /** The point at which the capture thread carried out a command. */
    static final int MARKER = 4;

    static final int KIND_BITS = 3;
    private static final int CAPACITY_BYTES = 8 << 20;
    private static final int MESSAGES_PER_READ = 256;
    private static final long NO_MARKER = -1;

    private final int producer;
    private final Int2ObjectHashMap<Channel> channels;
    private final OneToOneRingBuffer ring;
    private final long address;
    private final RingWriter writer;
    private long markerNanos = NO_MARKER;
    private long clockNanos;
    private boolean stopsAtHeartbeat;

    TupleRing(int producer, Int2ObjectHashMap<Channel> channels, Pace pace, Allocator allocator) {
        this.producer = producer;
        this.channels = channels;
        address = allocator.allocate(CAPACITY_BYTES + RingBufferDescriptor.TRAILER_LENGTH);
        // A writer zeroes the header after its message, so the rest stays untouched until a run needs it.
        Memory.zero(address, RecordDescriptor.HEADER_LENGTH);
        Memory.zero(address + CAPACITY_BYTES, RingBufferDescriptor.TRAILER_LENGTH);
        ring = new OneToOneRingBuffer(new UnsafeBuffer(address, CAPACITY_BYTES + RingBufferDescriptor.TRAILER_LENGTH));
        writer = new RingWriter(ring, pace, Thread.currentThread());
    }

    RingWriter writer() {
        return writer;
    }

    /** Delivers some of what is waiting, up to a marker, and returns the number of messages. */
    int read(boolean onlyToNextHeartbeat) {
        stopsAtHeartbeat = onlyToNextHeartbeat;
        return isAtMarker() ? 0 : ring.controlledRead(this, MESSAGES_PER_READ);
    }

    boolean isAtMarker() {
        return markerNanos != NO_MARKER;
    }

    /** Lets reading go on, and returns the marker's time in the stream. */
    long passMarker() {
        long atNanos = markerNanos;
        markerNanos = NO_MARKER;
        return atNanos;
    }

    /** That of the last heartbeat that was read. */
    long clockNanos() {
        return clockNanos;
    }

    long queuedBytes() {
        return ring.size();
    }

    double fill() {
        return (double) ring.size() / CAPACITY_BYTES;
    }

    @Override
    public Action onMessage(int type, MutableDirectBuffer buffer, int index, int length) {
        long body = address + index + Long.BYTES;
        int kind = type & ((1 << KIND_BITS) - 1);
        if (kind == MARKER) {
            markerNanos = Memory.word(body);
            return Action.BREAK;
        }
        Channel channel = requireNonNull(channels.get(type >>> KIND_BITS));
        channel.stamp(Memory.word(address + index));
        if (kind == TUPLES) {
            channel.tuples(body);
            return Action.CONTINUE;
        }
        if (kind == HEARTBEAT) {
            clockNanos = Memory.word(body);
            channel.heartbeat(producer, clockNanos);
        } else {
            clockNanos = Long.MAX_VALUE;
            channel.end(producer);
        }
        return stopsAtHeartbeat ? Action.BREAK : Action.CONTINUE;
    }
}
