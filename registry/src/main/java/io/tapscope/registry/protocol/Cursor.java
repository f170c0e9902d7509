package io.tapscope.registry.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.type.IpAddress;
import java.util.Arrays;

/** Bytes that are read from the front, with numbers in network order. A read past their end is malformed. */
public final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int at;

    public Cursor(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        at = from;
        end = to;
    }

    public static Cursor of(byte[] bytes) {
        return new Cursor(bytes, 0, bytes.length);
    }

    /** The unread bytes lie in it from {@link #from} up to {@link #to}. */
    public byte[] array() {
        return bytes;
    }

    public int from() {
        return at;
    }

    public int to() {
        return end;
    }

    public int length() {
        return end - at;
    }

    public boolean isEmpty() {
        return at == end;
    }

    /** A byte ahead, or -1 if there is none. */
    public int peek(int ahead) {
        return ahead < length() ? bytes[at + ahead] & 0xff : -1;
    }

    public int u8() {
        return bytes[pass(1)] & 0xff;
    }

    public int u16() {
        int first = pass(2);
        return (bytes[first] & 0xff) << 8 | (bytes[first + 1] & 0xff);
    }

    public long u32() {
        return number(4);
    }

    /** Of more than eight bytes, the last eight count. */
    public long number(int width) {
        long value = 0;
        for (int i = pass(width); i < at; i++) {
            value = value << 8 | (bytes[i] & 0xff);
        }
        return value;
    }

    /** Of 4 or 16 bytes. */
    public IpAddress address(int width) {
        return width == 4 ? new IpAddress(IpAddress.V4, 0, u32()) : new IpAddress(IpAddress.V6, number(8), number(8));
    }

    public Cursor skip(long count) {
        pass(count);
        return this;
    }

    public Cursor take(long count) {
        return new Cursor(bytes, pass(count), at);
    }

    /** Another cursor at the same place. */
    public Cursor fork() {
        return new Cursor(bytes, at, end);
    }

    /** How far ahead a byte next comes, or -1. */
    public int indexOf(int value) {
        for (int i = at; i < end; i++) {
            if (bytes[i] == (byte) value) {
                return i - at;
            }
        }
        return -1;
    }

    /** A copy that outlasts the packet. */
    public byte[] copy() {
        return Arrays.copyOfRange(bytes, at, end);
    }

    /** With a char for each byte. */
    public String text() {
        return new String(bytes, at, length(), ISO_8859_1);
    }

    private int pass(long count) {
        if (count < 0 || count > end - at) {
            throw new MalformedException("cut short");
        }
        at += (int) count;
        return at - (int) count;
    }
}
