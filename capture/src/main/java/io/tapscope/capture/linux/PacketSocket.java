package io.tapscope.capture.linux;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** An AF_PACKET socket with a mapped TPACKET_V3 ring; see packet(7). */
public final class PacketSocket implements AutoCloseable {
    /** Room for the largest frame that segmentation offload makes by default. */
    public static final int BLOCK_BYTES = 128 << 10;

    /** The longest that the kernel holds back a block that is not full. */
    private static final int BLOCK_TIMEOUT_MILLIS = 10;

    private static final int EPERM = 1;
    private static final int AF_PACKET = 17;
    private static final int SOCK_RAW = 3;
    private static final short ALL_PROTOCOLS = 3;
    private static final int SOL_SOCKET = 1;
    private static final int SO_ERROR = 4;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_ATTACH_BPF = 50;
    private static final int SOL_PACKET = 263;
    private static final int ADD_MEMBERSHIP = 1;
    private static final int RX_RING = 5;
    private static final int STATISTICS = 6;
    private static final int VERSION = 10;
    private static final int RESERVE = 12;
    private static final int FANOUT = 18;
    private static final int TPACKET_V3 = 2;
    private static final short PROMISCUOUS = 1;
    private static final int HASH_WITH_UNIQUE_ID = 0x2000 << 16;
    private static final int READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int VLAN_TAG_BYTES = 4;

    private final int descriptor;
    private final String failure;
    private long ring;
    private int blocks;

    /** It receives nothing until it is bound. */
    public PacketSocket(String iface) throws IOException {
        failure = "cannot capture on " + iface;
        descriptor = Libc.CALLS.socket(AF_PACKET, SOCK_RAW | Libc.CLOSE_ON_EXEC, 0);
        if (descriptor < 0 && SystemCalls.errno() == EPERM) {
            throw new IOException(
                    failure + " without the capability CAP_NET_RAW. Root is not needed; start the command with\n"
                            + "  sudo setpriv --reuid=" + Libc.CALLS.getuid() + " --regid=" + Libc.CALLS.getgid()
                            + " --init-groups --reset-env --inh-caps=+net_raw --ambient-caps=+net_raw\n"
                            + "or, in a systemd unit, set AmbientCapabilities=CAP_NET_RAW");
        }
        SystemCalls.check(descriptor, failure);
    }

    /** Makes the ring, with room before each frame to put back its VLAN tag. */
    public void map(int ringBlocks) throws IOException {
        set(SOL_PACKET, VERSION, SystemCalls.struct(4).putInt(TPACKET_V3));
        set(SOL_PACKET, RESERVE, SystemCalls.struct(4).putInt(VLAN_TAG_BYTES));
        ByteBuffer request = SystemCalls.struct(28).putInt(BLOCK_BYTES).putInt(ringBlocks);
        set(SOL_PACKET, RX_RING, request.putInt(BLOCK_BYTES).putInt(ringBlocks).putInt(BLOCK_TIMEOUT_MILLIS));
        ring = SystemCalls.check(
                Libc.CALLS.mmap(0, (long) ringBlocks * BLOCK_BYTES, READ_WRITE, MAP_SHARED, descriptor, 0), failure);
        blocks = ringBlocks;
    }

    /** Replaces the classic BPF program that says how much of each frame to keep. */
    public void attach(long[] program) throws IOException {
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            long code = memory.allocate((long) program.length * Long.BYTES);
            for (int i = 0; i < program.length; i++) {
                Memory.putWord(code + (long) i * Long.BYTES, program[i]);
            }
            set(
                    SOL_SOCKET,
                    SO_ATTACH_FILTER,
                    SystemCalls.struct(16).putShort((short) program.length).putLong(8, code));
        }
    }

    /** Replaces it by a loaded eBPF program. */
    public void attach(int programDescriptor) throws IOException {
        set(SOL_SOCKET, SO_ATTACH_BPF, SystemCalls.struct(4).putInt(programDescriptor));
    }

    /** The index 0 stands for all interfaces. */
    public void bind(int index, boolean promiscuous) throws IOException {
        ByteBuffer address = SystemCalls.struct(20).putShort((short) AF_PACKET).putInt(4, index);
        address.order(ByteOrder.BIG_ENDIAN).putShort(2, ALL_PROTOCOLS);
        SystemCalls.check(Libc.CALLS.bind(descriptor, address.clear(), address.capacity()), failure);
        if (promiscuous && index != 0) {
            set(SOL_PACKET, ADD_MEMBERSHIP, SystemCalls.struct(16).putInt(index).putShort(PROMISCUOUS));
        }
    }

    /** Makes the kernel share the flows of an interface among these bound sockets. */
    public static void fanOut(List<PacketSocket> sockets) throws IOException {
        PacketSocket first = sockets.getFirst();
        first.set(SOL_PACKET, FANOUT, SystemCalls.struct(4).putInt(HASH_WITH_UNIQUE_ID));
        int group = first.get(SOL_PACKET, FANOUT, 4).getInt() & 0xffff;
        for (PacketSocket socket : sockets.subList(1, sockets.size())) {
            socket.set(SOL_PACKET, FANOUT, SystemCalls.struct(4).putInt(group));
        }
    }

    /** Whether its interface was removed. One that comes back from another namespace can have the same index. */
    public boolean isUnbound() {
        ByteBuffer address = SystemCalls.struct(64);
        Libc.CALLS.getsockname(descriptor, address.clear(), new int[] {address.capacity()});
        return address.getInt(4) < 0;
    }

    public long ring() {
        return ring;
    }

    public int blocks() {
        return blocks;
    }

    /** The frames that found the ring full since the last call. */
    public long takeDrops() {
        return Integer.toUnsignedLong(get(SOL_PACKET, STATISTICS, 12).getInt(4));
    }

    /** Whether the interface has gone down since the last call, however briefly. */
    public boolean takeOutage() {
        return get(SOL_SOCKET, SO_ERROR, 4).getInt() != 0;
    }

    @Override
    public void close() {
        if (ring != 0) {
            Libc.CALLS.munmap(ring, (long) blocks * BLOCK_BYTES);
        }
        Libc.CALLS.close(descriptor);
    }

    private void set(int level, int option, ByteBuffer value) throws IOException {
        SystemCalls.check(Libc.CALLS.setsockopt(descriptor, level, option, value.clear(), value.capacity()), failure);
    }

    private ByteBuffer get(int level, int option, int bytes) {
        ByteBuffer value = SystemCalls.struct(bytes);
        if (Libc.CALLS.getsockopt(descriptor, level, option, value.clear(), new int[] {bytes}) < 0) {
            throw new IllegalStateException(
                    failure + ": socket option " + option + " gave error " + SystemCalls.errno());
        }
        return value;
    }
}
