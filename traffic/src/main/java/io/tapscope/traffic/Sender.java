package io.tapscope.traffic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Puts generated frames on an interface of the {@link TestHosts}. A call fails unless the link took them all. */
public final class Sender implements AutoCloseable {
    public static final int FLOOD_FRAME_BYTES = 60;

    private static final int AF_PACKET = 17;
    private static final int SOCK_RAW = 3;
    private static final int SOL_PACKET = 263;
    private static final int QDISC_BYPASS = 20;
    private static final int BURST = 256;
    private static final int MESSAGE_BYTES = 64;
    private static final int VECTOR_BYTES = 16;
    private static final int SOURCE_ADDRESS = 26;

    private final Arena arena = Arena.ofShared();
    private final int socket;
    private long flooded;

    Sender(String iface) throws IOException {
        int index = Native.call("if_nametoindex", iface);
        if (index == 0) {
            throw new IOException("the peer has no interface " + iface);
        }
        socket = Native.call("socket", AF_PACKET, SOCK_RAW, 0);
        MemorySegment address = arena.allocate(20, 4);
        address.set(JAVA_SHORT, 0, (short) AF_PACKET);
        address.set(JAVA_INT, 4, index);
        Native.call("bind", socket, address.address(), address.byteSize());
        Native.call(
                "setsockopt",
                socket,
                SOL_PACKET,
                QDISC_BYPASS,
                arena.allocateFrom(JAVA_INT, 1).address(),
                4);
    }

    public void send(Frame frame) throws IOException {
        try (Arena scratch = Arena.ofConfined()) {
            Native.call(
                    "send",
                    socket,
                    scratch.allocateFrom(JAVA_BYTE, frame.bytes(frame.length())).address(),
                    frame.length());
        }
    }

    /** Sends UDP datagrams in frames of the minimum size as fast as it can, from so many sources in turn. */
    public void flood(long packets, int sources) throws IOException {
        byte[] frame = Frame.payload(18)
                .udp(4000, 9)
                .ip("10.0.0.0", "192.0.2.1")
                .ethernet()
                .bytes(FLOOD_FRAME_BYTES);
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment frames = scratch.allocate(BURST * FLOOD_FRAME_BYTES);
            MemorySegment vectors = scratch.allocate(BURST * VECTOR_BYTES, 8);
            MemorySegment messages = scratch.allocate(BURST * MESSAGE_BYTES, 8);
            for (long i = 0; i < BURST; i++) {
                MemorySegment.copy(frame, 0, frames, JAVA_BYTE, i * FLOOD_FRAME_BYTES, FLOOD_FRAME_BYTES);
                vectors.set(JAVA_LONG, i * VECTOR_BYTES, frames.address() + i * FLOOD_FRAME_BYTES);
                vectors.set(JAVA_LONG, i * VECTOR_BYTES + 8, FLOOD_FRAME_BYTES);
                messages.set(JAVA_LONG, i * MESSAGE_BYTES + 16, vectors.address() + i * VECTOR_BYTES);
                messages.set(JAVA_LONG, i * MESSAGE_BYTES + 24, 1);
            }
            for (long end = flooded + packets; flooded < end; ) {
                long burst = Math.min(BURST, end - flooded);
                for (long i = 0; i < burst; i++) {
                    int source = 10 << 24 | ((int) ((flooded + i) % sources) * 0x9e3779b1 & 0xff_ffff);
                    frames.set(
                            JAVA_INT_UNALIGNED, i * FLOOD_FRAME_BYTES + SOURCE_ADDRESS, Integer.reverseBytes(source));
                }
                flooded += Native.call("sendmmsg", socket, messages.address(), burst);
            }
        }
    }

    @Override
    public void close() throws IOException {
        Native.call("close", socket);
        arena.close();
    }
}
