package io.tapscope.capture.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;

/** Pcapng, with any number of sections and interfaces. A batch never spans a change to the list of interfaces. */
final class PcapngReader extends RecordReader {
    static final int SECTION = 0x0a0d0d0a;

    private static final int INTERFACE = 1;
    private static final int OBSOLETE_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int ENHANCED_PACKET = 6;
    private static final int BYTE_ORDER_MAGIC = 0x1a2b3c4d;
    private static final int EMPTY_BLOCK_BYTES = 12;
    private static final int PACKET_DATA_OFFSET = 28;
    private static final int MAX_INTERFACES = 4096;
    private static final int MAX_NAME_BYTES = 256;
    private static final int IF_NAME = 2;
    private static final int IF_TSRESOL = 9;
    private static final int IF_TSOFFSET = 14;
    private static final int EPB_FLAGS = 2;

    private boolean bigEndian;
    private PcapngInterface[] interfaces = {};
    private List<Label> names = List.of();

    /** A simple packet block has no time, and takes that of the packet before it. */
    private long lastNanos;

    @Override
    public long read(long from, long end, PacketBatch batch) {
        long block = from;
        int count = 0;
        try {
            while (count < Batch.CAPACITY && block + EMPTY_BLOCK_BYTES <= end) {
                int type = int32(block);
                if (count > 0 && (type == SECTION || type == INTERFACE)) {
                    break;
                }
                if (PcapReader.isMagic(type)) {
                    throw new DamageException("damaged: a pcap header stands where a block should");
                }
                int length = type == SECTION ? sectionLength(block, end) : length(block, end, bigEndian);
                if (length == 0) {
                    break;
                }
                touched += touchAhead(block, end);
                switch (type) {
                    case ENHANCED_PACKET -> packet(block, length, int32(block + 8), batch, count);
                    case OBSOLETE_PACKET -> packet(block, length, uint16(block + 8), batch, count);
                    case SIMPLE_PACKET -> simplePacket(block, length, batch, count);
                    case INTERFACE -> describeInterface(block, length);
                    default -> {}
                }
                count += type == ENHANCED_PACKET || type == OBSOLETE_PACKET || type == SIMPLE_PACKET ? 1 : 0;
                block += length;
            }
        } catch (DamageException damage) {
            // The good records go first. The next call starts at the bad one and throws again.
            if (block == from) {
                throw damage;
            }
        }
        batch.interfaces = names;
        batch.filled(count);
        return block;
    }

    @Override
    public RecordReader copy() {
        PcapngReader copy = new PcapngReader();
        copy.bigEndian = bigEndian;
        copy.interfaces = interfaces;
        copy.names = names;
        copy.interfaceNames = interfaceNames;
        copy.lastNanos = lastNanos;
        return copy;
    }

    /** The length of the block, or 0 if it is incomplete. */
    private static int length(long block, long end, boolean big) {
        int length = Memory.int32(block + 4, big);
        if (length < EMPTY_BLOCK_BYTES || length > MAX_RECORD_BYTES || length % 4 != 0) {
            throw new DamageException("damaged: a block claims a length of " + Integer.toUnsignedString(length)
                    + (Integer.compareUnsigned(length, MAX_RECORD_BYTES) > 0 ? ", and the limit is 16 MiB" : ""));
        }
        if (block + length > end) {
            return 0;
        }
        if (Memory.int32(block + length - 4, big) != length) {
            throw new DamageException("damaged: the lengths at the two ends of a block differ");
        }
        return length;
    }

    /** Starts the section too, if its header is complete. */
    private int sectionLength(long block, long end) {
        boolean big = Memory.int32(block + 8, true) == BYTE_ORDER_MAGIC;
        if (Memory.int32(block + 8, big) != BYTE_ORDER_MAGIC) {
            throw new DamageException("damaged: a section header has no byte-order mark");
        }
        int length = length(block, end, big);
        if (length != 0) {
            bigEndian = big;
            interfaces = new PcapngInterface[0];
            names = List.of();
        }
        return length;
    }

    private void describeInterface(long block, int length) {
        requireLength(length, 20);
        if (interfaces.length == MAX_INTERFACES) {
            throw new DamageException("a section has over " + MAX_INTERFACES + " interfaces, which is the limit");
        }
        long options = block + 16;
        long optionsEnd = block + length - 4;
        long resolution = option(IF_TSRESOL, 1, options, optionsEnd);
        long offset = option(IF_TSOFFSET, Long.BYTES, options, optionsEnd);
        long name = option(IF_NAME, 1, options, optionsEnd);
        PcapngInterface added = PcapngInterface.of(
                uint16(block + 8),
                int32(block + 12),
                resolution == 0 ? 6 : Memory.u8(resolution),
                offset == 0 ? 0 : bigEndian ? Memory.u64(offset) : Long.reverseBytes(Memory.u64(offset)));
        String text = name == 0
                ? Integer.toString(interfaces.length)
                : new String(Memory.read(name, Math.min(MAX_NAME_BYTES, uint16(name - 2))), ISO_8859_1);
        Label label = labelOf(text.replace("\0", ""));
        // Copies share the old lists, so these are replaced and never changed.
        names = new ArrayList<>(names);
        names.add(label);
        interfaces = Arrays.copyOf(interfaces, interfaces.length + 1);
        interfaces[interfaces.length - 1] = added;
    }

    /** A label is never freed, and each section could bring new ones. */
    private Label labelOf(String name) {
        if (interfaceNames.size() >= MAX_INTERFACES && !interfaceNames.contains(name)) {
            throw new DamageException(
                    "its interfaces have over " + MAX_INTERFACES + " different names, which is the limit");
        }
        interfaceNames.add(name);
        return Label.of(name);
    }

    private void packet(long block, int length, int interfaceIndex, PacketBatch batch, int i) {
        requireLength(length, PACKET_DATA_OFFSET + 4);
        int captured = int32(block + 20);
        requireLength(length, PACKET_DATA_OFFSET + 4 + Integer.toUnsignedLong(captured));
        long ticks = (long) int32(block + 12) << 32 | Integer.toUnsignedLong(int32(block + 16));
        long nanos = usable(interfaceIndex).nanos(ticks);
        // The largest long is kept to mean the end of time.
        if (nanos < 0 || nanos == Long.MAX_VALUE) {
            nanos = Math.clamp(nanos, 0, Long.MAX_VALUE - 1);
            clampedTimes++;
        }
        long data = block + PACKET_DATA_OFFSET;
        add(batch, i, interfaceIndex, nanos, data, captured, int32(block + 24));
        long flags = option(EPB_FLAGS, Integer.BYTES, data + BitUtil.align(captured, 4), block + length - 4);
        batch.direction[i] = flags == 0 ? 0 : (byte) (int32(flags) & 3);
    }

    private void simplePacket(long block, int length, PacketBatch batch, int i) {
        requireLength(length, 16);
        int wire = int32(block + 8);
        int snapLength = usable(0).snapLength();
        long captured =
                Math.min(Integer.toUnsignedLong(wire), Math.min(length - 16, snapLength > 0 ? snapLength : length));
        add(batch, i, 0, lastNanos, block + 12, (int) captured, wire);
        batch.direction[i] = 0;
    }

    private void add(PacketBatch batch, int i, int interfaceIndex, long nanos, long data, int captured, int wire) {
        if (captured > MAX_PACKET_BYTES) {
            throw DamageException.oversizePacket(captured);
        }
        Frames frames = batch.frames();
        frames.address[i] = data;
        frames.capturedLength[i] = captured;
        frames.wireLength[i] = wire;
        frames.linkType[i] = interfaces[interfaceIndex].linkCode();
        batch.interfaceIndex[i] = interfaceIndex;
        batch.timestampNanos[i] = nanos;
        lastNanos = nanos;
    }

    private PcapngInterface usable(int index) {
        if (index < 0 || index >= interfaces.length) {
            throw new DamageException("damaged: a packet is on interface " + index + ", which was not described");
        }
        if (interfaces[index].linkCode() < 0) {
            throw DamageException.unknownLinkType(interfaces[index].linkNumber());
        }
        return interfaces[index];
    }

    /** The address of an option's value, or 0 if it is absent or too short. */
    private long option(int code, int shortest, long option, long end) {
        while (option + 4 <= end && uint16(option) != 0) {
            int length = uint16(option + 2);
            if (uint16(option) == code && length >= shortest && option + 4 + length <= end) {
                return option + 4;
            }
            option += 4 + BitUtil.align(length, 4);
        }
        return 0;
    }

    private static void requireLength(int length, long needed) {
        if (length < needed) {
            throw new DamageException("damaged: a block is shorter than its contents");
        }
    }

    private int int32(long address) {
        return Memory.int32(address, bigEndian);
    }

    private int uint16(long address) {
        return bigEndian ? Memory.u16(address) : Memory.u8(address) | Memory.u8(address + 1) << 8;
    }
}
