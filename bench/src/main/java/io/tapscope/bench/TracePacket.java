package io.tapscope.bench;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** A packet of a generated trace, read with none of Tapscope's code. The flags of a datagram are 0. */
record TracePacket(
        long nanos,
        int length,
        InetAddress source,
        InetAddress destination,
        long protocol,
        long sourcePort,
        long destinationPort,
        int flags) {
    private static final int NANOSECOND_MAGIC = 0xa1b2_3c4d;

    static void forEach(Path trace, Consumer<TracePacket> action) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(trace), 1 << 20))) {
            long nanosPerUnit = ByteBuffer.wrap(in.readNBytes(24))
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .getInt()
                            == NANOSECOND_MAGIC
                    ? 1
                    : 1000;
            for (byte[] header = in.readNBytes(16); header.length > 0; header = in.readNBytes(16)) {
                ByteBuffer record = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
                action.accept(of(
                        record.getInt(0) * 1_000_000_000L + record.getInt(4) * nanosPerUnit,
                        record.getInt(12),
                        in.readNBytes(record.getInt(8))));
            }
        }
    }

    long second() {
        return nanos / 1_000_000_000;
    }

    private static TracePacket of(long nanos, int length, byte[] bytes) throws IOException {
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        int ip = frame.getShort(12) == (short) 0x8100 ? 18 : 14;
        boolean v4 = bytes[ip] >> 4 == 4;
        int addresses = ip + (v4 ? 12 : 8);
        int width = v4 ? 4 : 16;
        int transport = addresses + 2 * width;
        long protocol = bytes[ip + (v4 ? 9 : 6)];
        return new TracePacket(
                nanos,
                length,
                InetAddress.getByAddress(Arrays.copyOfRange(bytes, addresses, addresses + width)),
                InetAddress.getByAddress(Arrays.copyOfRange(bytes, addresses + width, transport)),
                protocol,
                frame.getChar(transport),
                frame.getChar(transport + 2),
                protocol == 6 ? bytes[transport + 13] : 0);
    }
}
