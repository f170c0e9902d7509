package io.tapscope.capture.format;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.Arrays;
import java.util.List;

/** Classic pcap in either byte order and resolution. A further file header, as {@code cat} leaves, is read too. */
final class PcapReader extends RecordReader {
    private static final int MICROS_MAGIC = 0xa1b2c3d4;
    private static final int NANOS_MAGIC = 0xa1b23c4d;
    private static final int FILE_HEADER_BYTES = 24;
    private static final int RECORD_HEADER_BYTES = 16;

    private boolean bigEndian;
    private int linkCode;
    private int snapLength;

    /** 0 before the first file header. */
    private long nanosPerTick;

    static boolean isMagic(int word) {
        return isNativeMagic(word) || isNativeMagic(Integer.reverseBytes(word));
    }

    @Override
    public long read(long from, long end, PacketBatch batch) {
        long next = nanosPerTick == 0 ? from : packets(from, end, batch);
        if (next != from) {
            return next;
        }
        batch.filled(0);
        return from + RECORD_HEADER_BYTES <= end ? otherRecord(from, end) : from;
    }

    @Override
    public RecordReader copy() {
        PcapReader copy = new PcapReader();
        copy.bigEndian = bigEndian;
        copy.linkCode = linkCode;
        copy.snapLength = snapLength;
        copy.nanosPerTick = nanosPerTick;
        return copy;
    }

    private long packets(long record, long end, PacketBatch batch) {
        Frames frames = batch.frames();
        long[] addresses = frames.address;
        int[] capturedLengths = frames.capturedLength;
        int[] wireLengths = frames.wireLength;
        long[] timestamps = batch.timestampNanos;
        boolean big = bigEndian;
        long tick = nanosPerTick;
        int count = 0;
        int ahead = 0;
        for (; count < Batch.CAPACITY && record + RECORD_HEADER_BYTES <= end; count++) {
            long captured = Integer.toUnsignedLong(Memory.int32(record + 8, big));
            int wire = Memory.int32(record + 12, big);
            long next = record + RECORD_HEADER_BYTES + captured;
            if (captured > mostCaptured(wire) || next > end || (captured == 0 && !isEmptyPacket(record, wire))) {
                break;
            }
            ahead += touchAhead(record, end);
            timestamps[count] = Integer.toUnsignedLong(Memory.int32(record, big)) * NANOS_PER_SECOND
                    + Integer.toUnsignedLong(Memory.int32(record + 4, big)) * tick;
            addresses[count] = record + RECORD_HEADER_BYTES;
            capturedLengths[count] = (int) captured;
            wireLengths[count] = wire;
            record = next;
        }
        touched += ahead;
        Arrays.fill(frames.linkType, linkCode);
        batch.interfaces = List.of();
        batch.filled(count);
        return record;
    }

    /** Some writers get the snap length wrong, and some the wire length, but none both. */
    private int mostCaptured(int wireLength) {
        return Math.min(MAX_PACKET_BYTES, Math.max(snapLength, wireLength & Integer.MAX_VALUE));
    }

    /** No captured bytes may also mean a file header, or the zeros that a crash leaves in a file. */
    private static boolean isEmptyPacket(long record, int wireLength) {
        return wireLength != 0 || (Memory.word(record) != 0 && !isMagic(Memory.int32(record, true)));
    }

    private long otherRecord(long record, long end) {
        int captured = Memory.int32(record + 8, bigEndian);
        // A packet that is just incomplete stays one, even if its time spells the magic number.
        boolean isPacket =
                nanosPerTick != 0 && captured > 0 && captured <= mostCaptured(Memory.int32(record + 12, bigEndian));
        if (!isPacket && isMagic(Memory.int32(record, true))) {
            return record + FILE_HEADER_BYTES <= end ? fileHeader(record) : record;
        }
        if (captured == 0) {
            throw new DamageException("damaged: there are zeros where a packet should start");
        }
        if (Integer.compareUnsigned(captured, MAX_PACKET_BYTES) > 0) {
            throw DamageException.oversizePacket(captured);
        }
        if (captured > mostCaptured(Memory.int32(record + 12, bigEndian))) {
            throw new DamageException("damaged: a packet claims " + captured
                    + " captured bytes, which is more than its own length and the file's snap length");
        }
        return record;
    }

    private long fileHeader(long header) {
        boolean big = isNativeMagic(Memory.int32(header, true));
        // The high bits of the link type describe a frame check sequence.
        int linkNumber = Memory.int32(header + 20, big) & 0xffff;
        LinkType link = LinkType.of(linkNumber);
        if (link == null) {
            throw DamageException.unknownLinkType(linkNumber);
        }
        bigEndian = big;
        linkCode = link.code();
        int stated = Memory.int32(header + 16, big);
        snapLength = stated > 0 ? stated : MAX_PACKET_BYTES;
        nanosPerTick = Memory.int32(header, big) == NANOS_MAGIC ? 1 : 1000;
        return header + FILE_HEADER_BYTES;
    }

    private static boolean isNativeMagic(int word) {
        return word == MICROS_MAGIC || word == NANOS_MAGIC;
    }
}
