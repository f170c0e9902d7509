package io.tapscope.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes a pcapng file block by block. */
public final class PcapngWriter implements AutoCloseable {
    private final OutputStream out;
    private ByteOrder order = ByteOrder.LITTLE_ENDIAN;

    public PcapngWriter(Path file) throws IOException {
        out = new BufferedOutputStream(Files.newOutputStream(file));
    }

    public void section(ByteOrder sectionOrder) throws IOException {
        order = sectionOrder;
        block(
                0x0a0d0d0a,
                body(16).putInt(0x1a2b3c4d)
                        .putShort((short) 1)
                        .putShort((short) 0)
                        .putLong(-1));
    }

    /** Describes the section's next interface; {@code resolution} is the raw {@code if_tsresol} byte. */
    public void describeInterface(int linkType, String name, int resolution, long offsetSeconds) throws IOException {
        byte[] text = name.getBytes(UTF_8);
        ByteBuffer body = body(36 + padded(text.length));
        body.putShort((short) linkType).putShort((short) 0).putInt(0);
        body.putShort((short) 2).putShort((short) text.length).put(Arrays.copyOf(text, padded(text.length)));
        body.putShort((short) 9).putShort((short) 1).put(new byte[] {(byte) resolution, 0, 0, 0});
        block(1, body.putShort((short) 14).putShort((short) 8).putLong(offsetSeconds));
    }

    /** An enhanced packet block; {@code flags} is the {@code epb_flags} option, which is left out if zero. */
    public void packet(int interfaceId, long ticks, int flags, Frame frame) throws IOException {
        ByteBuffer body = body(20 + padded(frame.length()) + (flags == 0 ? 0 : 12));
        body.putInt(interfaceId).putInt((int) (ticks >>> 32)).putInt((int) ticks);
        body.putInt(frame.length()).putInt(frame.length()).put(paddedBytes(frame));
        block(
                6,
                flags == 0 ? body : body.putShort((short) 2).putShort((short) 4).putInt(flags));
    }

    public void simplePacket(Frame frame) throws IOException {
        block(3, body(4 + padded(frame.length())).putInt(frame.length()).put(paddedBytes(frame)));
    }

    public void block(int type, ByteBuffer body) throws IOException {
        int length = body.capacity() + 12;
        out.write(body(length)
                .putInt(type)
                .putInt(length)
                .put(body.clear())
                .putInt(length)
                .array());
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private ByteBuffer body(int length) {
        return ByteBuffer.allocate(length).order(order);
    }

    private static byte[] paddedBytes(Frame frame) {
        return Arrays.copyOf(frame.bytes(frame.length()), padded(frame.length()));
    }

    private static int padded(int length) {
        return (length + 3) & ~3;
    }
}
