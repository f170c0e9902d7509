package io.tapscope.appliance.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.ValueText;
import java.util.Arrays;

/**
 * Writes bytes from the wire as harmless text. Control characters, invalid UTF-8 and the backslash become {@code \xNN},
 * so the text can always be turned back into the same bytes.
 */
enum Escaping {
    PLAIN,
    /** Also quotes the cell where needed, and escapes a first character that would start a spreadsheet formula. */
    CSV,
    /** The same text as {@link #PLAIN}, as a JSON string. */
    JSON;

    /** The room that a string of this length may need. */
    static int room(long length) {
        return Math.toIntExact(5 * length + 2);
    }

    int write(long text, long length, byte[] out, int at) {
        boolean quoted = this == JSON || (this == CSV && needsQuotes(text, length));
        if (quoted) {
            out[at++] = '"';
        }
        long end = text + length;
        if (this == CSV && length > 1 && "=+-@".indexOf(Memory.u8(text)) >= 0) {
            at = escape(Memory.u8(text++), out, at);
        }
        while (text < end) {
            int first = Memory.u8(text);
            int bytes = first >= ' ' && first < 0x7f && first != '\\' ? 1 : printableSequence(text, end);
            if (bytes == 0) {
                at = escape(first, out, at);
                text++;
            } else if (first == '"' && quoted) {
                out[at++] = (byte) (this == JSON ? '\\' : '"');
            }
            for (; bytes > 0; bytes--) {
                out[at++] = (byte) Memory.u8(text++);
            }
        }
        if (quoted) {
            out[at++] = '"';
        }
        return at;
    }

    byte[] of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        byte[] out = new byte[room(bytes.length)];
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            return Arrays.copyOf(out, write(memory.copyOf(bytes), bytes.length, out, 0));
        }
    }

    private int escape(int value, byte[] out, int at) {
        out[at++] = '\\';
        if (this == JSON) {
            out[at++] = '\\';
        }
        out[at++] = 'x';
        return ValueText.hex(value, 2, out, at);
    }

    /** An empty string is quoted to tell it from NULL; a semicolon, because many spreadsheets split at it. */
    private static boolean needsQuotes(long text, long length) {
        for (long at = text; at < text + length; at++) {
            if (Memory.u8(at) == ',' || Memory.u8(at) == '"' || Memory.u8(at) == ';') {
                return true;
            }
        }
        return length == 0;
    }

    /** The length of the well-formed UTF-8 sequence here, or 0 if there is none or it controls a terminal. */
    private static int printableSequence(long text, long end) {
        int first = Memory.u8(text);
        int bytes = Integer.numberOfLeadingZeros(~(first << 24));
        if (bytes < 2 || bytes > 4 || text + bytes > end) {
            return 0;
        }
        int point = first & (0x7f >>> bytes);
        for (int i = 1; i < bytes; i++) {
            if ((Memory.u8(text + i) & 0xc0) != 0x80) {
                return 0;
            }
            point = point << 6 | (Memory.u8(text + i) & 0x3f);
        }
        int shortest = bytes == 2 ? 0xa0 : bytes == 3 ? 0x800 : 0x1_0000;
        boolean surrogate = point >= 0xd800 && point <= 0xdfff;
        boolean breaksOrReverses = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
        return point < shortest || point > Character.MAX_CODE_POINT || surrogate || breaksOrReverses ? 0 : bytes;
    }
}
