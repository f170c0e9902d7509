package io.tapscope.traffic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Builds a message from the front, with numbers in network order. */
public final class Wire {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public Wire number(int width, long value) {
        for (int i = width - 1; i >= 0; i--) {
            bytes.write((int) (value >> (Byte.SIZE * i)));
        }
        return this;
    }

    public Wire u8(int... values) {
        IntStream.of(values).forEach(bytes::write);
        return this;
    }

    public Wire u16(int... values) {
        IntStream.of(values).forEach(value -> number(2, value));
        return this;
    }

    public Wire u32(long... values) {
        LongStream.of(values).forEach(value -> number(4, value));
        return this;
    }

    public Wire bytes(byte[] more) {
        bytes.writeBytes(more);
        return this;
    }

    /** With a byte for each char. */
    public Wire text(String text) {
        return bytes(text.getBytes(ISO_8859_1));
    }

    public Wire address(String address) {
        return bytes(InetAddress.ofLiteral(address).getAddress());
    }

    /** A part behind its length, which has so many bytes. */
    public Wire sized(int width, Wire part) {
        return number(width, part.bytes.size()).bytes(part.toBytes());
    }

    public byte[] toBytes() {
        return bytes.toByteArray();
    }
}
