package io.tapscope.registry.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * Writes numbers and addresses as ASCII without allocating. Each method writes at {@code at}, needs {@link #MAX_BYTES}
 * of room, and returns the end of the text.
 */
public final class ValueText {
    /** Room for the longest value, a float near its limits in plain notation. */
    public static final int MAX_BYTES = 352;

    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    private static final byte[] MAPPED_PREFIX = "::ffff:".getBytes(US_ASCII);
    private static final long[] POWERS_OF_TEN = new long[19];

    /** The two digits of each number below 100. */
    private static final int[] PAIRS = new int[100];

    /** For each octet, its digits and a dot in the low four bytes, and their number above. */
    private static final long[] OCTETS = new long[256];

    private static final ThreadLocal<StringBuilder> FLOAT_DIGITS = ThreadLocal.withInitial(StringBuilder::new);

    static {
        for (int i = 0; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = i == 0 ? 1 : POWERS_OF_TEN[i - 1] * 10;
        }
        for (int i = 0; i < PAIRS.length; i++) {
            PAIRS[i] = ('0' + i / 10) | ('0' + i % 10) << 8;
        }
        for (int octet = 0; octet < OCTETS.length; octet++) {
            long text = '.';
            long length = 1;
            for (int rest = octet; rest > 0 || length == 1; rest /= 10, length++) {
                text = text << 8 | ('0' + rest % 10);
            }
            OCTETS[octet] = length << 32 | text;
        }
    }

    private ValueText() {}

    /** Writes a value of any type that has one lane. */
    public static int scalar(Type type, long lane, byte[] out, int at) {
        return switch (type) {
            case INT -> signed(lane, out, at);
            case ULLONG -> unsigned(lane, out, at);
            case BOOL -> literal(lane != 0 ? TRUE : FALSE, out, at);
            case FLOAT -> decimal(Double.longBitsToDouble(lane), out, at);
            case MAC -> mac(lane, out, at);
            case IP, STRING -> throw new IllegalArgumentException(type + " has several lanes");
        };
    }

    /** Unlike the other methods, this one allocates. */
    public static String toString(Type type, long lane) {
        byte[] text = new byte[MAX_BYTES];
        return new String(text, 0, scalar(type, lane, text, 0), US_ASCII);
    }

    /** The canonical form of RFC 5952. */
    public static int address(long family, long high, long low, byte[] out, int at) {
        if (family == IpAddress.V4) {
            return dottedQuad(low, out, at);
        }
        if (high == 0 && low >>> 32 == 0xffff) {
            return dottedQuad(low, out, literal(MAPPED_PREFIX, out, at));
        }
        int gapEnd = -1;
        int gapLength = 1;
        for (int i = 0, zeros = 0; i < 8; i++) {
            zeros = group(high, low, i) == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapEnd = i + 1;
            }
        }
        for (int i = 0; i < 8; i++) {
            if (i == gapEnd - gapLength) {
                out[at++] = ':';
                out[at++] = ':';
                i = gapEnd - 1;
                continue;
            }
            if (i != 0 && i != gapEnd) {
                out[at++] = ':';
            }
            int group = group(high, low, i);
            at = hex(group, (35 - Integer.numberOfLeadingZeros(group | 1)) / 4, out, at);
        }
        return at;
    }

    public static int hex(long value, int digits, byte[] out, int at) {
        for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
            out[at++] = HEX[(int) (value >>> shift) & 15];
        }
        return at;
    }

    public static int literal(byte[] text, byte[] out, int at) {
        System.arraycopy(text, 0, out, at, text.length);
        return at + text.length;
    }

    private static int signed(long value, byte[] out, int at) {
        if (value < 0) {
            out[at] = '-';
            return unsigned(-value, out, at + 1);
        }
        return digits(value, out, at);
    }

    private static int unsigned(long value, byte[] out, int at) {
        return value >= 0
                ? digits(value, out, at)
                : digits(Long.remainderUnsigned(value, 10), out, digits(Long.divideUnsigned(value, 10), out, at));
    }

    private static int digits(long value, byte[] out, int at) {
        // 1233 / 4096 is just under log10(2), so this is the number of digits or one less.
        int length = ((64 - Long.numberOfLeadingZeros(value | 1)) * 1233) >> 12;
        length += length < POWERS_OF_TEN.length && (value | 1) >= POWERS_OF_TEN[length] ? 1 : 0;
        int i = at + length;
        for (; value >= 100; i -= 2) {
            long rest = value / 100;
            int pair = PAIRS[(int) (value - rest * 100)];
            out[i - 2] = (byte) pair;
            out[i - 1] = (byte) (pair >>> 8);
            value = rest;
        }
        // With one digit left, the second store overwrites the first.
        int pair = PAIRS[(int) value];
        out[at] = (byte) pair;
        out[i - 1] = (byte) (pair >>> 8);
        return at + length;
    }

    /** The shortest digits that read back as the same double, with a point and never an exponent. */
    private static int decimal(double value, byte[] out, int at) {
        if (value < 0) {
            out[at++] = '-';
        }
        StringBuilder text = FLOAT_DIGITS.get();
        text.setLength(0);
        text.append(Math.abs(value));
        int exponent = text.indexOf("E");
        int point = text.indexOf(".");
        text.deleteCharAt(point);
        if (exponent >= 0) {
            point += Integer.parseInt(text, exponent, text.length(), 10);
            text.setLength(text.charAt(exponent - 2) == '0' ? exponent - 2 : exponent - 1);
        }
        for (int i = Math.min(0, point - 1); i < Math.max(text.length(), point + 1); i++) {
            if (i == point) {
                out[at++] = '.';
            }
            out[at++] = (byte) (i >= 0 && i < text.length() ? text.charAt(i) : '0');
        }
        return at;
    }

    private static int mac(long value, byte[] out, int at) {
        for (int shift = 40; shift >= 0; shift -= 8) {
            at = hex(value >>> shift, 2, out, at);
            out[at++] = ':';
        }
        return at - 1;
    }

    private static int dottedQuad(long value, byte[] out, int at) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            long octet = OCTETS[(int) (value >>> shift) & 0xff];
            out[at] = (byte) octet;
            out[at + 1] = (byte) (octet >>> 8);
            out[at + 2] = (byte) (octet >>> 16);
            out[at + 3] = (byte) (octet >>> 24);
            at += (int) (octet >>> 32);
        }
        return at - 1;
    }

    private static int group(long high, long low, int index) {
        return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index & 3))) & 0xffff;
    }
}
