package io.tapscope.capture.live;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.linux.Devices;
import io.tapscope.capture.linux.PacketSocket;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.IntHashSet;

/** Reads the blocks of a TPACKET_V3 ring in place, on one thread. The offsets are those of linux/if_packet.h. */
final class RingReader implements Tap {
    private static final int BLOCK_STATUS = 8;
    private static final int BLOCK_PACKETS = 12;
    private static final int BLOCK_FIRST_PACKET = 16;
    private static final int NEXT_PACKET = 0;
    private static final int SECONDS = 4;
    private static final int NANOS = 8;
    private static final int CAPTURED_LENGTH = 12;
    private static final int WIRE_LENGTH = 16;
    private static final int STATUS = 20;
    private static final int LINK_OFFSET = 24;
    private static final int NETWORK_OFFSET = 26;
    private static final int VLAN_TAG = 32;
    private static final int VLAN_TYPE = 36;
    private static final int INTERFACE_INDEX = 52;
    private static final int HARDWARE_TYPE = 56;
    private static final int PACKET_TYPE = 58;

    private static final int OWNED_BY_USER = 1;
    private static final int HAD_VLAN_TAG = 0x10;
    private static final int OUTGOING = 4;
    private static final int WIFI = 801;
    private static final int RADIOTAP = 803;
    private static final int MAC_ADDRESSES_BYTES = 12;
    private static final int TAG_BYTES = 4;
    private static final int ETHERNET = LinkType.ETHERNET.code();

    private final PacketSocket socket;
    private final IntFunction<String> nameOfIndex;
    private final long firstPosition;
    private final List<Label> names = new ArrayList<>();
    private final Int2IntHashMap placesInNames = new Int2IntHashMap(-1);
    /** The indexes whose names were looked up in this second, since an interface can be renamed. */
    private final IntHashSet named = new IntHashSet();

    private int namedSecond;
    private long blocksDone;
    private long block;
    private boolean holdsBlock;
    private long packet;
    private int packetsLeft;
    private int lastIndex = -1;
    private int lastPlace;

    RingReader(PacketSocket socket, IntFunction<String> nameOfIndex, long firstPosition) {
        this.socket = socket;
        this.nameOfIndex = nameOfIndex;
        this.firstPosition = firstPosition;
        block = socket.ring();
    }

    @Override
    public void read(PacketBatch batch) {
        int count = packetsLeft > 0 || takeBlock() ? Math.min(packetsLeft, Batch.CAPACITY) : 0;
        if (count > 0 && Memory.halfWord(packet + SECONDS) != namedSecond) {
            namedSecond = Memory.halfWord(packet + SECONDS);
            named.clear();
            lastIndex = -1;
        }
        long next = packet;
        for (int i = 0; i < count; i++) {
            frame(next, batch, i);
            next += Memory.halfWord(next + NEXT_PACKET);
        }
        packet = next;
        packetsLeft -= count;
        batch.interfaces = names;
        batch.positionBias = firstPosition + blocksDone * PacketSocket.BLOCK_BYTES - block;
        batch.filled(count);
    }

    @Override
    public long caughtUpTo(long nowNanos) {
        return Memory.halfWordAcquire(block + BLOCK_PACKETS) == 0 ? nowNanos : 0;
    }

    @Override
    public long takeDrops() {
        return socket.takeDrops();
    }

    PacketSocket socket() {
        return socket;
    }

    private boolean takeBlock() {
        while (packetsLeft == 0) {
            if (holdsBlock) {
                // The old count would make the block look as if the kernel had begun to fill it.
                Memory.putHalfWord(block + BLOCK_PACKETS, 0);
                Memory.putHalfWordRelease(block + BLOCK_STATUS, 0);
                block = socket.ring() + ++blocksDone % socket.blocks() * PacketSocket.BLOCK_BYTES;
            }
            holdsBlock = (Memory.halfWordAcquire(block + BLOCK_STATUS) & OWNED_BY_USER) != 0;
            if (!holdsBlock) {
                return false;
            }
            packetsLeft = Memory.halfWord(block + BLOCK_PACKETS);
            packet = block + Memory.halfWord(block + BLOCK_FIRST_PACKET);
        }
        return true;
    }

    private void frame(long header, PacketBatch batch, int i) {
        Frames frames = batch.frames();
        frames.address[i] = header + Memory.quarterWord(header + LINK_OFFSET);
        frames.capturedLength[i] = Memory.halfWord(header + CAPTURED_LENGTH);
        frames.wireLength[i] = Memory.halfWord(header + WIRE_LENGTH);
        frames.linkType[i] = ETHERNET;
        int hardware = Memory.quarterWord(header + HARDWARE_TYPE);
        if (hardware != Devices.ETHERNET && hardware != Devices.LOOPBACK) {
            otherLink(header, hardware, frames, i);
        } else if ((Memory.halfWord(header + STATUS) & HAD_VLAN_TAG) != 0) {
            restoreTag(header, frames, i);
        }
        batch.timestampNanos[i] = Integer.toUnsignedLong(Memory.halfWord(header + SECONDS)) * 1_000_000_000
                + Memory.halfWord(header + NANOS);
        batch.direction[i] = Memory.u8(header + PACKET_TYPE) == OUTGOING ? PacketBatch.OUTBOUND : PacketBatch.INBOUND;
        int index = Memory.halfWord(header + INTERFACE_INDEX);
        batch.interfaceIndex[i] = index == lastIndex ? lastPlace : place(index);
    }

    /** The kernel takes the outermost tag out of a frame, and reports it on the side. */
    private static void restoreTag(long header, Frames frames, int i) {
        long frame = start(frames, i, -TAG_BYTES);
        Memory.copy(frame + TAG_BYTES, frame, MAC_ADDRESSES_BYTES);
        int tag = Memory.quarterWord(header + VLAN_TYPE) << 16 | (Memory.halfWord(header + VLAN_TAG) & 0xffff);
        Memory.putHalfWord(frame + MAC_ADDRESSES_BYTES, Integer.reverseBytes(tag));
    }

    /** On a tunnel or a point-to-point link, the frame is the IP packet. */
    private static void otherLink(long header, int hardware, Frames frames, int i) {
        LinkType link = hardware == RADIOTAP ? LinkType.RADIOTAP : hardware == WIFI ? LinkType.WIFI : LinkType.RAW_IP;
        frames.linkType[i] = link.code();
        if (link == LinkType.RAW_IP) {
            int linkBytes = Memory.quarterWord(header + NETWORK_OFFSET) - Memory.quarterWord(header + LINK_OFFSET);
            start(frames, i, Math.clamp(linkBytes, 0, frames.capturedLength[i]));
        }
    }

    private static long start(Frames frames, int i, int bytesLater) {
        frames.capturedLength[i] -= bytesLater;
        frames.wireLength[i] -= bytesLater;
        frames.address[i] += bytesLater;
        return frames.address[i];
    }

    private int place(int index) {
        lastIndex = index;
        lastPlace = placesInNames.get(index);
        if (named.add(index)) {
            String name = nameOfIndex.apply(index);
            boolean isGone = name.equals(Integer.toString(index));
            if (lastPlace < 0 || !(isGone || names.get(lastPlace).equals(Label.of(name)))) {
                lastPlace = names.size();
                placesInNames.put(index, lastPlace);
                names.add(Label.of(name));
            }
        }
        return lastPlace;
    }
}
