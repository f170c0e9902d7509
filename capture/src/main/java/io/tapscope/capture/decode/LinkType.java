package io.tapscope.capture.decode;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The link-layer framings that can be decoded. */
public enum LinkType {
    ETHERNET(1),
    /** BSD loopback: a four-byte address family in either byte order. */
    LOOPBACK(0),
    RAW_IP(101),
    PPP(9),
    PPPOE(51),
    CISCO_HDLC(104),
    LINUX_SLL(113),
    LINUX_SLL2(276),
    WIFI(105),
    RADIOTAP(127),

    MPLS(219),
    /** No frame: the inner packet of one that is not a tunnel. */
    NONE(-1);

    private final int number;

    LinkType(int number) {
        this.number = number;
    }

    /** From the LINKTYPE number of a capture file; null if it is not supported. */
    public static @Nullable LinkType of(int number) {
        return switch (number) {
            case 108 -> LOOPBACK;
            case 12, 14, 228, 229 -> RAW_IP;
            case 50 -> PPP;
            default ->
                Stream.of(values())
                        .filter(type -> type != NONE && type.number == number)
                        .findFirst()
                        .orElse(null);
        };
    }

    /** Its usual LINKTYPE number. */
    public int number() {
        return number;
    }

    /** How a batch stores this type. */
    @SuppressWarnings("EnumOrdinal") // Never leaves the process.
    public int code() {
        return ordinal();
    }
}
