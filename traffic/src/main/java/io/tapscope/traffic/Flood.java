package io.tapscope.traffic;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * A minute of UDP to one host, from forged IPv4 sources. Every source sends, most of them a few packets that lie far
 * apart, and no two packets have the same ports. Only the headers are captured.
 *
 * @param sources at most half of the {@code packets}
 */
public record Flood(int packets, int sources, long seed) {
    public static final int SECONDS = 60;

    private static final int HEADER_BYTES = 42;
    private static final int SHORTEST_FRAME_BYTES = 60;
    private static final int EXTRA_BYTES_MASK = 63;
    private static final int SOURCE_PORT_BITS = 15;
    private static final byte[] VICTIM = {(byte) 192, 0, 2, 1};

    public Flood {
        if (sources < 1 || sources > packets / 2) {
            throw new IllegalArgumentException("a flood has at least one source, and two packets for each");
        }
    }

    /** Arguments: the file to write, the number of packets, the number of sources, the seed. */
    public static void main(String[] args) throws IOException {
        new Flood(Integer.parseInt(args[1]), Integer.parseInt(args[2]), Long.parseLong(args[3]))
                .write(Path.of(args[0]));
    }

    public void write(Path file) throws IOException {
        try (var out = new PcapWriter(
                Files.newOutputStream(file), ByteOrder.LITTLE_ENDIAN, true, PcapWriter.ETHERNET, HEADER_BYTES)) {
            for (int packet = 0; packet < packets; packet++) {
                out.write(nanosOf(packet), frameOf(packet));
            }
        }
    }

    public long nanosOf(int packet) {
        return Trace.START_SECONDS * 1_000_000_000 + packet * (SECONDS * 1_000_000_000L / packets);
    }

    public Frame frameOf(int packet) {
        return Frame.payload(lengthOf(packet) - HEADER_BYTES)
                .udp(1 << SOURCE_PORT_BITS | (packet & ((1 << SOURCE_PORT_BITS) - 1)), packet >>> SOURCE_PORT_BITS)
                .ip(ByteBuffer.allocate(Integer.BYTES).putInt(sourceOf(packet)).array(), VICTIM, 64)
                .ethernet();
    }

    /** The bits of its source address. */
    public int sourceOf(int packet) {
        long number = packet % 2 == 0 ? packet / 2 : randomOf(packet) >>> Byte.SIZE;
        // Each of these steps is one to one, so different numbers are different addresses.
        int address = ((int) (number % sources) + Long.hashCode(seed)) * 0x9e37_79b1;
        return (address ^ address >>> 15) * 0x2c1b_3c6d;
    }

    /** On the wire. */
    public int lengthOf(int packet) {
        return SHORTEST_FRAME_BYTES + (int) (randomOf(packet) & EXTRA_BYTES_MASK);
    }

    private long randomOf(int packet) {
        return new SplittableRandom(seed * packets + packet).nextLong();
    }
}
