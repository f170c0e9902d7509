package io.tapscope.capture.field;

import io.tapscope.capture.decode.Header;

/**
 * Where a field lies in one kind of header: the bits of {@code mask} in {@code width} big-endian bytes at an offset.
 */
public record Location(Header header, int offset, int width, long mask) {
    static Location bytes(Header header, int offset, int width) {
        return new Location(header, offset, width, width >= Long.BYTES ? -1L : (1L << (Byte.SIZE * width)) - 1);
    }

    Location masked(long bits) {
        return new Location(header, offset, width, bits);
    }
}
