package io.tapscope.capture.decode;

import org.jspecify.annotations.Nullable;

/** The link-layer framings that can be decoded. */
public enum LinkType {
    ETHERNET,
    /** BSD loopback: a four-byte address family in either byte order. */
    LOOPBACK,
    RAW_IP,
    PPP,
    PPPOE,
    CISCO_HDLC,
    LINUX_SLL,
    LINUX_SLL2,
    WIFI,
    RADIOTAP,

    MPLS,
    /** No frame: the inner packet of one that is not a tunnel. */
    NONE;

    /** From the LINKTYPE number of a capture file; null if it is not supported. */
    public static @Nullable LinkType of(int number) {
        return switch (number) {
            case 1 -> ETHERNET;
            case 0, 108 -> LOOPBACK;
            case 12, 14, 101, 228, 229 -> RAW_IP;
            case 9, 50 -> PPP;
            case 51 -> PPPOE;
            case 104 -> CISCO_HDLC;
            case 105 -> WIFI;
            case 113 -> LINUX_SLL;
            case 127 -> RADIOTAP;
            case 219 -> MPLS;
            case 276 -> LINUX_SLL2;
            default -> null;
        };
    }

    /** How a batch stores this type. */
    @SuppressWarnings("EnumOrdinal") // Never leaves the process.
    public int code() {
        return ordinal();
    }
}
