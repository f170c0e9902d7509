package io.tapscope.protocols.dns;

import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;

/** Reads the names of one DNS message, which may end in pointers to earlier ones; see RFC 1035, section 4.1.4. */
final class Names {
    private static final int LONGEST = 255;
    private static final int POINTER = 0xc0;

    private final byte[] text = new byte[LONGEST];

    /** Without a final dot, and valid until the next call. The {@code message} starts at its header. */
    Cursor read(Cursor in, Cursor message) {
        Cursor labels = in;
        int size = 0;
        for (int length = labels.u8(), hops = 0; length != 0; length = labels.u8()) {
            if (length >= POINTER) {
                MalformedException.unless(++hops <= LONGEST / 2, "a name points in a circle");
                labels = message.fork().skip((length - POINTER) << 8 | labels.u8());
            } else {
                MalformedException.unless(length < 64 && size + length < LONGEST, "a name is too long");
                System.arraycopy(labels.array(), labels.skip(length).from() - length, text, size, length);
                size += length;
                text[size++] = '.';
            }
        }
        return new Cursor(text, 0, Math.max(0, size - 1));
    }

    static void skip(Cursor in) {
        int length = in.u8();
        while (length != 0 && length < POINTER) {
            length = in.skip(length).u8();
        }
        in.skip(length == 0 ? 0 : 1);
    }
}
