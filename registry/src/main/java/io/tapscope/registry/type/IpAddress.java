package io.tapscope.registry.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetAddress;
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
            ByteBuffer bytes = ByteBuffer.wrap(InetAddress.ofLiteral(new String(text, from, to - from)).getAddress());
            return bytes.capacity() == 16
                    ? new IpAddress(V6, bytes.getLong(), bytes.getLong())
                    : new IpAddress(V6, 0, 0xffffL << 32 | Integer.toUnsignedLong(bytes.getInt()));
        } catch (IllegalArgumentException notAnAddress) {
            return null;
        }
    }

    /** Four decimal octets without leading zeros; -1 for any other text. */
    public static long parseV4(char[] text, int from, int to) {
        long address = 0;
        int octets = 0;
        for (int i = from; i < to && octets < 4; i++) {
            int start = i;
            int octet = 0;
            for (; i < to && text[i] >= '0' && text[i] <= '9' && i - start < 3; i++) {
                octet = 10 * octet + text[i] - '0';
            }
            boolean ends = ++octets == 4 ? i == to : i < to && text[i] == '.';
            if (!ends || i == start || octet > 255 || (text[start] == '0' && i - start > 1)) {
                return -1;
            }
            address = address << 8 | octet;
        }
        return octets == 4 ? address : -1;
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
