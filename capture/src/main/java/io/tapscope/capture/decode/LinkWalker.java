package io.tapscope.capture.decode;

import io.tapscope.registry.memory.Memory;
import org.agrona.BitUtil;

/** Walks one frame's link headers, tags and labels up to its network packet, and notes what it passes. */
final class LinkWalker {
    static final int IPV4 = 0x0800;
    static final int IPV6 = 0x86dd;
    static final int VLAN = 0x8100;
    static final int MPLS = 0x8847;
    static final int BRIDGED_ETHERNET = 0x6558;
    static final int ETHERNET_BYTES = 14;
    static final int TAG_BYTES = 4;

    /** The payload has no ethertype. */
    static final int UNTYPED = -1;

    /** The captured bytes end within the link headers. */
    static final int CUT = -2;

    private static final int ARP = 0x0806;
    private static final int PPPOE_SESSION = 0x8864;
    private static final int FIRST_ETHERTYPE = 0x0600;
    private static final int MAX_HEADERS = 32;
    private static final LinkType[] BY_CODE = LinkType.values();

    int sourceMac;
    int destinationMac;
    int vlan;
    int secondVlan;
    int mpls;
    int pppoe;
    int arp;

    /** The packet type of a Linux cooked header, or -1. */
    int cookedType;

    /** Where the walk stopped. */
    int offset;

    private long frame;
    private int length;

    /** Returns the ethertype of what lies at {@link #offset}, or {@link #UNTYPED} or {@link #CUT}. */
    int walk(long address, int capturedLength, int linkCode) {
        frame = address;
        length = capturedLength;
        offset = sourceMac = destinationMac = vlan = secondVlan = mpls = pppoe = arp = 0;
        cookedType = -1;
        int type = link(BY_CODE[linkCode]);
        for (int headers = 0; headers <= MAX_HEADERS; headers++) {
            switch (type) {
                case VLAN, 0x88a8, 0x9100 -> type = tag();
                case MPLS, 0x8848 -> type = label();
                case PPPOE_SESSION -> type = pppoeSession();
                default -> {
                    boolean ethernetArp = type == ARP && has(6) && u16(2) == IPV4 && u16(4) == 0x0604;
                    arp = ethernetArp ? Header.ARP.at(offset) : 0;
                    return type;
                }
            }
        }
        return UNTYPED;
    }

    private int link(LinkType type) {
        return switch (type) {
            case ETHERNET -> ethernet();
            case LOOPBACK -> loopback();
            case RAW_IP -> byIpVersion();
            case PPP -> ppp();
            case PPPOE -> PPPOE_SESSION;
            case CISCO_HDLC -> typeAt(2, 4);
            case LINUX_SLL -> has(16) ? cooked(u16(0), u16(4), 6, typeAt(14, 16)) : CUT;
            case LINUX_SLL2 -> has(20) ? cooked(u8(10), u8(11), 12, typeAt(0, 20)) : CUT;
            case WIFI -> wifi(false);
            case RADIOTAP -> radiotap();
            case MPLS -> MPLS;
            case NONE -> UNTYPED;
        };
    }

    private int ethernet() {
        if (destinationMac == 0) {
            destinationMac = Header.DESTINATION_MAC.at(offset);
            sourceMac = Header.SOURCE_MAC.at(offset + 6);
        }
        return orSnap(typeAt(12, ETHERNET_BYTES));
    }

    private int cooked(int packetType, int addressLength, int addressOffset, int protocol) {
        cookedType = packetType;
        sourceMac = addressLength == 6 ? Header.SOURCE_MAC.at(addressOffset) : 0;
        return orSnap(protocol);
    }

    private int loopback() {
        if (!has(4)) {
            return CUT;
        }
        int family = u8(0) | u8(3);
        offset += 4;
        // AF_INET6 differs between the BSDs, macOS, Linux and Windows.
        return switch (family) {
            case 2 -> IPV4;
            case 10, 23, 24, 28, 30 -> IPV6;
            default -> UNTYPED;
        };
    }

    private int tag() {
        if (vlan == 0) {
            vlan = Header.VLAN.at(offset);
        } else if (secondVlan == 0) {
            secondVlan = Header.SECOND_VLAN.at(offset);
        }
        return orSnap(typeAt(2, TAG_BYTES));
    }

    private int label() {
        mpls = mpls == 0 ? Header.MPLS.at(offset) : mpls;
        if (!has(5)) {
            return CUT;
        }
        boolean bottomOfStack = (u8(2) & 1) != 0;
        offset += 4;
        if (!bottomOfStack) {
            return MPLS;
        }
        // MPLS does not name its payload. By RFC 4385 a first nibble of 0 is the control word of a pseudowire.
        if (u8(0) >>> 4 == 0) {
            offset += 4;
            return ethernet();
        }
        return byIpVersion();
    }

    private int pppoeSession() {
        pppoe = Header.PPPOE.at(offset);
        offset += 6;
        return ppp();
    }

    private int ppp() {
        if (has(2) && u16(0) == 0xff03) {
            offset += 2;
        }
        // A protocol number ends in an odd byte, so an odd first byte is a compressed one.
        int protocol = has(2) && (u8(0) & 1) != 0 ? Memory.u8(frame + offset++) : typeAt(0, 2);
        return switch (protocol) {
            case 0x21 -> IPV4;
            case 0x57 -> IPV6;
            case 0x281, 0x283 -> MPLS;
            case CUT -> CUT;
            default -> UNTYPED;
        };
    }

    private int radiotap() {
        if (!has(8)) {
            return CUT;
        }
        int headerLength = u8(2) | u8(3) << 8;
        int fields = 8;
        while (has(fields + 4) && (u8(fields - 1) & 0x80) != 0) {
            fields += 4;
        }
        // The flags byte follows the timer, if that is present, and says whether the 802.11 header is padded.
        int flags = (u8(4) & 1) != 0 ? BitUtil.align(fields, 8) + 8 : fields;
        boolean padded = (u8(4) & 2) != 0 && has(flags + 1) && (u8(flags) & 0x20) != 0;
        offset += headerLength;
        return wifi(padded);
    }

    private int wifi(boolean padded) {
        if (!has(2)) {
            return CUT;
        }
        int control = u8(0);
        int flags = u8(1);
        if ((control & 0x0f) != 0x08) {
            return UNTYPED;
        }
        boolean toNetwork = (flags & 1) != 0;
        boolean fromNetwork = (flags & 2) != 0;
        destinationMac = Header.DESTINATION_MAC.at(offset + (toNetwork ? 16 : 4));
        sourceMac = Header.SOURCE_MAC.at(offset + (!fromNetwork ? 10 : toNetwork ? 24 : 16));
        if ((control & 0x40) != 0 || (flags & 0x40) != 0) {
            return UNTYPED; // Empty or encrypted.
        }
        int headerLength = toNetwork && fromNetwork ? 30 : 24;
        int subframeHeader = 0;
        if ((control & 0x80) != 0) {
            subframeHeader = has(headerLength + 1) && (u8(headerLength) & 0x80) != 0 ? ETHERNET_BYTES : 0;
            headerLength += (flags & 0x80) != 0 ? 6 : 2;
        }
        offset += (padded ? BitUtil.align(headerLength, 4) : headerLength) + subframeHeader;
        return orSnap(0);
    }

    /** An 802.3 frame has a length where the ethertype would be, and may name its payload in a SNAP header. */
    private int orSnap(int type) {
        if (type < 0 || type >= FIRST_ETHERTYPE) {
            return type;
        }
        boolean snap = has(8) && u16(0) == 0xaaaa && u16(2) == 0x0300 && (u16(4) == 0 || u16(4) == 0xf8);
        return snap ? typeAt(6, 8) : UNTYPED;
    }

    private int byIpVersion() {
        return !has(1) ? CUT : u8(0) >>> 4 == 4 ? IPV4 : u8(0) >>> 4 == 6 ? IPV6 : UNTYPED;
    }

    /** Reads the type in a header of fixed length, and steps over that header. */
    private int typeAt(int typeOffset, int headerLength) {
        if (!has(headerLength)) {
            return CUT;
        }
        int type = u16(typeOffset);
        offset += headerLength;
        return type;
    }

    private boolean has(int bytes) {
        return offset + bytes <= length;
    }

    private int u8(int at) {
        return Memory.u8(frame + offset + at);
    }

    private int u16(int at) {
        return Memory.u16(frame + offset + at);
    }
}
