package io.tapscope.registry.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An IPv4 or IPv6 address as its three lanes, which sort IPv4 first. The family has a lane of its own so that
 * {@code ::ffff:10.0.0.1} on the wire is never taken for {@code 10.0.0.1}.
 */
public record IpAddress(long family, long high, long low) {
    public static final int V4 = 1;
    public static final int V6 = 2;

    private static final String OCTET = "(0|[1-9][0-9]{0,2})";

    /** Parses a literal address, without ever asking a name server; null if the text is not one. */
    public static @Nullable IpAddress parse(String text) {
        boolean v6 = text.contains(":");
        // The JDK also takes 10.1, 010.0.0.1 and zone names, whose meaning differs from tool to tool.
        if (!text.matches(v6 ? "[0-9a-fA-F:.]+" : OCTET + "(\\." + OCTET + "){3}")) {
            return null;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(InetAddress.ofLiteral(text).getAddress());
            if (bytes.capacity() == 16) {
                return new IpAddress(V6, bytes.getLong(), bytes.getLong());
            }
            long low = Integer.toUnsignedLong(bytes.getInt());
            return v6 ? new IpAddress(V6, 0, 0xffffL << 32 | low) : new IpAddress(V4, 0, low);
        } catch (IllegalArgumentException notAnAddress) {
            return null;
        }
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
