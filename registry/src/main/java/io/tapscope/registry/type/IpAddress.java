package io.tapscope.registry.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * An IPv4 or IPv6 address as its three lanes, which sort IPv4 first. The family has a lane of its own so that
 * {@code ::ffff:10.0.0.1} on the wire is never taken for {@code 10.0.0.1}.
 */
public record IpAddress(long family, long high, long low) {
    public static final int V4 = 1;
    public static final int V6 = 2;

    /** Parses a literal address, without ever asking a name server; null if the text is not one. */
    public static @Nullable IpAddress parse(String text) {
        return parse(text.toCharArray(), 0, text.length());
    }

    public static @Nullable IpAddress parse(char[] text, int from, int to) {
        long quad = parseV4(text, from, to);
        if (quad >= 0) {
            return new IpAddress(V4, 0, quad);
        }
        // The JDK also takes 10.1, 010.0.0.1 and zone names, whose meaning differs from tool to tool.
        boolean hasColon = false;
        for (int i = from; i < to; i++) {
            hasColon |= text[i] == ':';
            if (!HexFormat.isHexDigit(text[i]) && text[i] != ':' && text[i] != '.') {
                return null;
            }
        }
        try {
            if (!hasColon) {
                return null;
            }
            ByteBuffer bytes = ByteBuffer.wrap(
                    Inet6Address.ofLiteral(new String(text, from, to - from)).getAddress());
            return bytes.capacity() == 16
                    ? new IpAddress(V6, bytes.getLong(), bytes.getLong())
                    : new IpAddress(V6, 0, 0xffffL << 32 | Integer.toUnsignedLong(bytes.getInt()));
        } catch (IllegalArgumentException notAnAddress) {
            return null;
        }
    }

    /** Four decimal octets without leading zeros; -1 for any other text. */
    public static long parseV4(char[] text, int from, int to) {
        // Without branches, since the lengths of octets cannot be predicted. The sign of `bad` gathers the faults.
        long address = 0;
        int bad = to - from - "0.0.0.0".length();
        int at = from;
        for (int octets = 0; octets < 4 && bad >= 0; octets++) {
            int first = text[Math.min(at, to - 1)] - '0';
            int second = text[Math.min(at + 1, to - 1)] - '0';
            int third = text[Math.min(at + 2, to - 1)] - '0';
            int hasSecond = ~(second | (9 - second) | (to - at - 2)) >> 31;
            int hasThird = hasSecond & ~(third | (9 - third) | (to - at - 3)) >> 31;
            int octet = first + (hasSecond & (9 * first + second));
            octet += hasThird & (9 * octet + third);
            at += 2 - hasSecond - hasThird;
            int end = octets == 3 ? at - 1 - to : text[Math.min(at - 1, to - 1)] - '.';
            bad |= first | (9 - first) | (255 - octet) | (hasSecond & (first - 1)) | end | -end;
            address = address << 8 | octet;
        }
        return bad < 0 ? -1 : address;
    }

    /** The 4 or 16 bytes, in network order. */
    public byte[] bytes() {
        return family == V4
                ? ByteBuffer.allocate(4).putInt((int) low).array()
                : ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    }

    @Override
    public String toString() {
        byte[] text = new byte[ValueText.MAX_BYTES];
        return new String(text, 0, ValueText.address(family, high, low, text, 0), US_ASCII);
    }
}
