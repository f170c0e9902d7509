package io.tapscope.traffic;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a classic pcap file. */
public final class PcapWriter implements AutoCloseable {
    public static final int ETHERNET = 1;
    public static final int WHOLE_FRAMES = 262_144;

    private final OutputStream out;
    private final ByteOrder order;
    private final int nanosPerTick;
    private final int snapLength;

    /** A little-endian file of whole frames, with nanosecond timestamps. */
    public PcapWriter(Path file, int linkType) throws IOException {
        this(Files.newOutputStream(file), ByteOrder.LITTLE_ENDIAN, true, linkType, WHOLE_FRAMES);
    }

    public PcapWriter(OutputStream out, ByteOrder order, boolean nanoseconds, int linkType, int snapLength)
            throws IOException {
        this.out = new BufferedOutputStream(out, 1 << 20);
        this.order = order;
        this.nanosPerTick = nanoseconds ? 1 : 1000;
        this.snapLength = snapLength;
        ByteBuffer header = ByteBuffer.allocate(24).order(order).putInt(nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4);
        header.putShort((short) 2).putShort((short) 4).putLong(0);
        this.out.write(header.putInt(snapLength).putInt(linkType).array());
    }

    public void write(long timestampNanos, Frame frame) throws IOException {
        byte[] captured = frame.bytes(snapLength);
        ByteBuffer header = ByteBuffer.allocate(16).order(order);
        header.putInt((int) (timestampNanos / 1_000_000_000));
        header.putInt((int) (timestampNanos % 1_000_000_000 / nanosPerTick));
        out.write(header.putInt(captured.length).putInt(frame.length()).array());
        out.write(captured);
    }

    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
