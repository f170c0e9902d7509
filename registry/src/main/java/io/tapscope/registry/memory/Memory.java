package io.tapscope.registry.memory;

import java.nio.ByteOrder;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * Unchecked access by address. Callers check their own bounds, once for a header or a batch. A memory segment would
 * check each access, and runs many times slower until the optimising compiler arrives, which a short replay feels.
 */
public final class Memory {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private Memory() {}

    public static int u8(long address) {
        return UnsafeApi.getByte(address) & 0xff;
    }

    /** In network byte order. */
    public static int u16(long address) {
        short value = UnsafeApi.getShort(address);
        return (LITTLE_ENDIAN ? Short.reverseBytes(value) : value) & 0xffff;
    }

    /** In network byte order. */
    public static long u32(long address) {
        int value = UnsafeApi.getInt(address);
        return (LITTLE_ENDIAN ? Integer.reverseBytes(value) : value) & 0xffff_ffffL;
    }

    /** In network byte order. */
    public static long u64(long address) {
        long value = UnsafeApi.getLong(address);
        return LITTLE_ENDIAN ? Long.reverseBytes(value) : value;
    }

    public static int int32(long address, boolean bigEndian) {
        int value = UnsafeApi.getInt(address);
        return bigEndian == LITTLE_ENDIAN ? Integer.reverseBytes(value) : value;
    }

    /** In the machine's byte order. */
    public static long word(long address) {
        return UnsafeApi.getLong(address);
    }

    public static void putWord(long address, long value) {
        UnsafeApi.putLong(address, value);
    }

    /** In the machine's byte order. */
    public static int halfWord(long address) {
        return UnsafeApi.getInt(address);
    }

    public static void putHalfWord(long address, int value) {
        UnsafeApi.putInt(address, value);
    }

    /** For a word that the kernel or another thread wrote last, after the memory that it vouches for. */
    public static int halfWordAcquire(long address) {
        return UnsafeApi.getIntAcquire(null, address);
    }

    public static void putHalfWordRelease(long address, int value) {
        UnsafeApi.putIntRelease(null, address, value);
    }

    /** In the machine's byte order, unsigned. */
    public static int quarterWord(long address) {
        return UnsafeApi.getShort(address) & 0xffff;
    }

    public static void putByte(long address, int value) {
        UnsafeApi.putByte(address, (byte) value);
    }

    /** For memory of our own. The two ranges may overlap. */
    public static void copy(long from, long to, long bytes) {
        UnsafeApi.copyMemory(from, to, bytes);
    }

    /**
     * For bytes that may lie in a mapped file. If that has shrunk, a plain load gives an {@link InternalError}, while
     * the JVM's long copy on Arm ends the process.
     */
    public static void copyText(long from, long to, long bytes) {
        long at = 0;
        for (; at + Long.BYTES <= bytes; at += Long.BYTES) {
            putWord(to + at, word(from + at));
        }
        for (; at < bytes; at++) {
            putByte(to + at, u8(from + at));
        }
    }

    /** Quicker than {@link #copy} for the few words of one row. */
    public static void copyRow(long from, long to, int bytes) {
        int offset = 0;
        do {
            putWord(to + offset, word(from + offset));
            offset += Long.BYTES;
        } while (offset != bytes);
    }

    /** Quicker than {@link #zero} for the few words of one row. */
    public static void zeroRow(long row, int bytes) {
        for (int offset = 0; offset < bytes; offset += Long.BYTES) {
            putWord(row + offset, 0);
        }
    }

    public static void write(byte[] from, int length, long to) {
        write(from, 0, length, to);
    }

    public static void write(byte[] from, int offset, int length, long to) {
        Objects.checkFromIndexSize(offset, length, from.length);
        UnsafeApi.copyMemory(from, BufferUtil.ARRAY_BASE_OFFSET + offset, null, to, length);
    }

    public static byte[] read(long from, int length) {
        byte[] bytes = new byte[length];
        read(from, bytes, length);
        return bytes;
    }

    public static void read(long from, byte[] to, int length) {
        read(from, to, 0, length);
    }

    /** By plain loads, for the reason that {@link #copyText} has. */
    public static void read(long from, byte[] to, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, to.length);
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            UnsafeApi.putLong(to, BufferUtil.ARRAY_BASE_OFFSET + offset + at, word(from + at));
        }
        for (; at < length; at++) {
            to[offset + at] = UnsafeApi.getByte(from + at);
        }
    }

    public static void zero(long address, long bytes) {
        UnsafeApi.setMemory(address, bytes, (byte) 0);
    }

    /** Compares two strings of unsigned bytes. */
    public static int compare(long left, long leftLength, long right, long rightLength) {
        long common = Math.min(leftLength, rightLength);
        long at = 0;
        while (at + Long.BYTES <= common && word(left + at) == word(right + at)) {
            at += Long.BYTES;
        }
        for (; at < common; at++) {
            int difference = u8(left + at) - u8(right + at);
            if (difference != 0) {
                return difference;
            }
        }
        return Long.compare(leftLength, rightLength);
    }
}
