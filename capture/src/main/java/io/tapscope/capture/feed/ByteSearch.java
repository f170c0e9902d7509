package io.tapscope.capture.feed;

import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * Looks for a byte eight at a time. The threads take turns to cut an input, so this bounds how fast they can read it.
 */
public final class ByteSearch {
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long LOW_BITS = 0x7f * ONES;

    private ByteSearch() {}

    /** The first place of a byte, or {@code to}. */
    public static int indexOf(byte[] text, int from, int to, char wanted) {
        int at = from;
        while (at + Long.BYTES <= to && matches(text, at, wanted) == 0) {
            at += Long.BYTES;
        }
        while (at < to && text[at] != wanted) {
            at++;
        }
        return at;
    }

    /** How many lines end here: at LF, CR LF or CR. */
    static int countLines(byte[] text, int from, int to) {
        int lines = 0;
        for (int at = from; at < to; ) {
            if (at + Long.BYTES <= to && matches(text, at, '\r') == 0) {
                lines += Long.bitCount(matches(text, at, '\n'));
                at += Long.BYTES;
            } else {
                lines += text[at] == '\n' || (text[at] == '\r' && (at + 1 == to || text[at + 1] != '\n')) ? 1 : 0;
                at++;
            }
        }
        return lines;
    }

    /** The top bit of each of eight bytes that is the wanted one. */
    private static long matches(byte[] text, int at, char wanted) {
        long differences = UnsafeApi.getLong(text, BufferUtil.ARRAY_BASE_OFFSET + at) ^ (wanted * ONES);
        return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
    }
}
