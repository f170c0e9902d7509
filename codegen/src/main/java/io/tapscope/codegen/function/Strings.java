package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;

/** Functions on strings of bytes, each given as its address and length. A part of a string is never copied. */
public final class Strings {
    private static final long ONES = 0x0101_0101_0101_0101L;

    private Strings() {}

    public static long length(long text, long length) {
        return length;
    }

    public static boolean of(Evaluation e, Type type, long lane) {
        return e.formatted(ValueText.scalar(type, lane, e.text(), 0));
    }

    /** Counts from 1, as SQL does. A start below 1 lies before the string. */
    public static boolean substring(Evaluation e, long text, long length, long start, long count) {
        long end =
                start > 0 ? start + Math.min(Math.max(0, count), Long.MAX_VALUE - start) : start + Math.max(0, count);
        long from = Math.clamp(start, 1, length + 1);
        return e.string(text + from - 1, Math.clamp(end, 1, length + 1) - from);
    }

    public static boolean suffix(Evaluation e, long text, long length, long count) {
        long kept = Math.clamp(count, 0, length);
        return e.string(text + length - kept, kept);
    }

    /** Removes spaces, tabs and line ends. */
    public static boolean trim(Evaluation e, long text, long length) {
        long end = text + length;
        while (text < end && isBlank(Memory.u8(text))) {
            text++;
        }
        while (text < end && isBlank(Memory.u8(end - 1))) {
            end--;
        }
        return e.string(text, end - text);
    }

    public static boolean concat(Evaluation e, long first, long firstLength, long second, long secondLength) {
        if (!e.newString(firstLength + secondLength)) {
            return false;
        }
        Memory.copyText(first, e.lane0, firstLength);
        Memory.copyText(second, e.lane0 + firstLength, secondLength);
        return true;
    }

    /** Maps the 26 ASCII letters that start at {@code from} to those that start at {@code to}. */
    public static boolean shiftCase(Evaluation e, long text, long length, char from, char to) {
        if (!e.newString(length)) {
            return false;
        }
        for (long i = 0; i < length; i++) {
            int value = Memory.u8(text + i);
            Memory.putByte(e.lane0 + i, value >= from && value < from + 26 ? value - from + to : value);
        }
        return true;
    }

    public static boolean hex(Evaluation e, long text, long length) {
        if (!e.newString(2 * length)) {
            return false;
        }
        for (long i = 0; i < length; i++) {
            int value = Memory.u8(text + i);
            Memory.putByte(e.lane0 + 2 * i, Character.forDigit(value >>> 4, 16));
            Memory.putByte(e.lane0 + 2 * i + 1, Character.forDigit(value & 15, 16));
        }
        return true;
    }

    public static boolean replace(
            Evaluation e, long text, long length, long old, long oldLength, long by, long byLength) {
        long end = text + length;
        long matches = 0;
        for (long at = find(text, end, old, oldLength); at < end; at = find(at + oldLength, end, old, oldLength)) {
            matches++;
        }
        if (!e.newString(length + matches * (byLength - oldLength))) {
            return false;
        }
        long out = e.lane0;
        for (; matches > 0; matches--) {
            long before = find(text, end, old, oldLength) - text;
            Memory.copyText(text, out, before);
            Memory.copyText(by, out + before, byLength);
            out += before + byLength;
            text += before + oldLength;
        }
        Memory.copyText(text, out, end - text);
        return true;
    }

    /** Counts from 1; a part that is not there is empty. */
    public static boolean splitPart(Evaluation e, long text, long length, long mark, long markLength, long number) {
        long end = text + length;
        for (; number > 1 && text < end; number--) {
            text = Math.min(end, find(text, end, mark, markLength) + markLength);
        }
        return e.string(text, number == 1 ? find(text, end, mark, markLength) - text : 0);
    }

    /** The offset of the first occurrence, or -1. */
    public static long indexOf(long text, long length, long part, long partLength) {
        long at = find(text, text + length, part, partLength) - text;
        return partLength == 0 ? 0 : at < length ? at : -1;
    }

    public static boolean holdsAt(long text, long length, long part, long partLength, long offset) {
        return offset >= 0
                && offset <= length - partLength
                && Memory.compare(text + offset, partLength, part, partLength) == 0;
    }

    public static boolean endsWith(long text, long length, long part, long partLength) {
        return holdsAt(text, length, part, partLength, length - partLength);
    }

    public static boolean holdsByteAt(long text, long length, long value, long offset) {
        return offset >= 0 && offset < length && Memory.u8(text + offset) == value;
    }

    public static boolean byteAt(Evaluation e, long text, long length, long offset) {
        return offset >= 0 && offset < length && e.number(Memory.u8(text + offset));
    }

    /** Decimal digits with an optional sign, between optional blanks. */
    public static boolean toInteger(Evaluation e, long text, long length) {
        trim(e, text, length);
        long at = e.lane0;
        long end = at + e.lane1;
        int first = at < end ? Memory.u8(at) : 0;
        at += first == '-' || first == '+' ? 1 : 0;
        boolean valid = at < end && e.number(0);
        for (; valid && at < end; at++) {
            int digit = Memory.u8(at) - '0';
            valid = digit >= 0
                    && digit <= 9
                    && Arithmetic.multiply(e, e.lane0, 10)
                    && Arithmetic.add(e, e.lane0, first == '-' ? -digit : digit);
        }
        return valid;
    }

    /** The address of the first occurrence, or {@code end} if there is none or the part is empty. */
    private static long find(long text, long end, long part, long partLength) {
        if (partLength == 0) {
            return end;
        }
        long firsts = Memory.u8(part) * ONES;
        long lasts = Memory.u8(part + partLength - 1) * ONES;
        for (long at = text; at + partLength <= end; at++) {
            // Skips eight places at a time while none has both the first and the last byte.
            while (at + partLength + Long.BYTES <= end
                    && !hasZeroByte((Memory.word(at) ^ firsts) | (Memory.word(at + partLength - 1) ^ lasts))) {
                at += Long.BYTES;
            }
            if (Memory.u8(at) == (firsts & 0xff) && Memory.compare(at, partLength, part, partLength) == 0) {
                return at;
            }
        }
        return end;
    }

    private static boolean hasZeroByte(long word) {
        return ((word - ONES) & ~word & (ONES << 7)) != 0;
    }

    private static boolean isBlank(int value) {
        return value == ' ' || value == '\t' || value == '\r' || value == '\n';
    }

    /** For the types of one lane, in the spelling that their parameters have. */
    public static boolean parse(Evaluation e, Type type, long text, long length) {
        Object value = Spellings.parse(type, new String(Memory.read(text, (int) length), ISO_8859_1));
        return value instanceof Double real ? e.real(real) : value instanceof Long lane && e.number(lane);
    }
}
