package io.tapscope.capture.decode;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The IP and transport headers of a batch. Apart from the places, a column holds only for frames that have IP. */
public final class IpLayers {
    public static final int GRE = 47;

    private static final int IPV4_BYTES = 20;
    private static final int IPV6_BYTES = 40;
    private static final int FRAGMENT = 44;
    private static final int AUTHENTICATION = 51;
    private static final int NO_NEXT_HEADER = 59;
    private static final int MAX_EXTENSIONS = 64;
    private static final int FRAGMENT_OFFSET_MASK = 0x1fff;
    private static final int ORDINARY_PREFIX_BYTES = LinkWalker.ETHERNET_BYTES + LinkWalker.TAG_BYTES + 10;
    private static final int PLAIN_IPV4 = LinkWalker.IPV4 << 8 | 0x45;
    private static final int PLAIN_IPV6 = LinkWalker.IPV6 << 8 | 0x60;
    private static final int ETHERNET = LinkType.ETHERNET.code();
    private static final int IPV4_KIND = Header.IPV4.kind();
    private static final int IPV6_KIND = Header.IPV6.kind();
    private static final byte[] TRANSPORT_KINDS = new byte[256];

    static {
        TRANSPORT_KINDS[1] = (byte) Header.ICMP.kind();
        TRANSPORT_KINDS[6] = (byte) Header.TCP.kind();
        TRANSPORT_KINDS[17] = (byte) Header.UDP.kind();
        TRANSPORT_KINDS[58] = (byte) Header.ICMP.kind();
        TRANSPORT_KINDS[132] = (byte) Header.SCTP.kind();
    }

    /** The place of the IP header. */
    public final int[] network = new int[Batch.CAPACITY];

    /** Where the IP payload starts, with a kind only if a known header starts there; 0 if that was not captured. */
    public final int[] transport = new int[Batch.CAPACITY];

    /** Where the bytes end that were captured and belong to the IP packet, which leaves out link padding. */
    public final int[] limit = new int[Batch.CAPACITY];

    /** With the IP header, or -1. */
    public final int[] totalLength = new int[Batch.CAPACITY];

    /** The protocol in the low byte and, above it, flags and offset as in IPv4; or -1. */
    private final int[] fragmentAndProtocol = new int[Batch.CAPACITY];

    private final @Nullable SkipReason[] skipReason = new SkipReason[Batch.CAPACITY];
    private final int[] unusual = new int[Batch.CAPACITY];
    private final LinkWalker walker = new LinkWalker();
    private final Frames frames;
    private final int[] destination = new int[Batch.CAPACITY];
    private int skipped;
    private boolean hasOptions;

    IpLayers(Frames frames) {
        this.frames = frames;
    }

    /** After any extension headers, or -1. */
    public int protocol(int i) {
        return network[i] == 0 || fragmentAndProtocol[i] < 0 ? -1 : fragmentAndProtocol[i] & 0xff;
    }

    /** In units of eight bytes, or -1. */
    public int fragmentOffset(int i) {
        return protocol(i) < 0 ? -1 : fragmentAndProtocol[i] >>> 8 & FRAGMENT_OFFSET_MASK;
    }

    /** 1, 0 or -1. */
    public int moreFragments(int i) {
        return protocol(i) < 0 ? -1 : fragmentAndProtocol[i] >>> 21 & 1;
    }

    public boolean isFragment(int i) {
        return network[i] != 0 && fragmentAndProtocol[i] >= 0 && (fragmentAndProtocol[i] >>> 8 & 0x3fff) != 0;
    }

    /** Where the IP packet ended on the wire. */
    public int wireEnd(int i) {
        return Math.min(Header.offsetOf(network[i]) + totalLength[i], wireLength(i));
    }

    /** Reports each frame from {@code from} up to {@code to} that has no IP. */
    public void forEachSkipped(int from, int to, Consumer<SkipReason> action) {
        for (int i = from; skipped > 0 && i < to; i++) {
            if (network[i] == 0) {
                action.accept(requireNonNull(skipReason[i]));
            }
        }
    }

    public int countSkipped(int from, int to) {
        int count = 0;
        for (int i = from; skipped > 0 && i < to; i++) {
            count += network[i] == 0 ? 1 : 0;
        }
        return count;
    }

    /** The place of the header that names the final destination. */
    int[] destination() {
        if (!hasOptions) {
            return network;
        }
        for (int i = 0; i < frames.count; i++) {
            int end = Header.kindOf(network[i]) == IPV4_KIND ? Math.min(limit[i], Header.offsetOf(transport[i])) : 0;
            int routeEnd = Ipv4Options.routeEnd(frames.address[i], Header.offsetOf(network[i]) + IPV4_BYTES, end);
            destination[i] = routeEnd < 0 ? network[i] : Header.ROUTE_END.at(routeEnd);
        }
        return destination;
    }

    void decode() {
        skipped = 0;
        hasOptions = false;
        int count = decodeOrdinary();
        for (int i = 0; i < count; i++) {
            decodeAny(unusual[i]);
        }
    }

    /**
     * Decodes the frames that make up nearly all traffic: Ethernet, one tag or none, an IP header with no options,
     * extensions or fragments, and a known transport. Masks stand in for the branches that their mix would mispredict.
     *
     * @return the number of other frames, whose indexes are left in {@link #unusual}
     */
    private int decodeOrdinary() {
        long[] addresses = frames.address;
        int[] capturedLengths = frames.capturedLength;
        int[] linkTypes = frames.linkType;
        int others = 0;
        for (int i = 0, count = frames.count; i < count; i++) {
            int captured = capturedLengths[i];
            if (captured < ORDINARY_PREFIX_BYTES || linkTypes[i] != ETHERNET) {
                unusual[others++] = i;
                continue;
            }
            long frame = addresses[i];
            long link = Memory.u64(frame + 12);
            int tagBytes = (((int) (link >>> 48) ^ LinkWalker.VLAN) - 1) >> 31 & LinkWalker.TAG_BYTES;
            int offset = LinkWalker.ETHERNET_BYTES + tagBytes;
            int typeAndFirstByte = (int) (link >>> (40 - Byte.SIZE * tagBytes)) & 0xff_ffff;
            int v6 = typeAndFirstByte << 8 >> 31;
            long first = Memory.u64(frame + offset);
            int protocol = Memory.u8(frame + offset + 9 - (v6 & 3));
            int kind = TRANSPORT_KINDS[protocol];
            int start = offset + IPV4_BYTES + (v6 & (IPV6_BYTES - IPV4_BYTES));
            int total = ((int) (first >>> (32 - (v6 & 16))) & 0xffff) + (v6 & IPV6_BYTES);
            network[i] = offset << Header.KIND_BITS | (IPV4_KIND + (v6 & (IPV6_KIND - IPV4_KIND)));
            transport[i] = start << Header.KIND_BITS | kind;
            totalLength[i] = total;
            limit[i] = Math.min(captured, offset + total);
            fragmentAndProtocol[i] = protocol;
            int otherHeader = (typeAndFirstByte & ~(v6 & 0x0f)) ^ PLAIN_IPV4 ^ (v6 & (PLAIN_IPV4 ^ PLAIN_IPV6));
            int fragmented = (int) first & 0x3fff & ~v6;
            if ((otherHeader | fragmented | ((kind - 1) | (offset + total - start - 1)) >>> 31) != 0) {
                unusual[others++] = i;
            }
        }
        return others;
    }

    private void decodeAny(int i) {
        long frame = frames.address[i];
        int captured = frames.capturedLength[i];
        int type = walker.walk(frame, captured, frames.linkType[i]);
        int offset = walker.offset;
        if (type != LinkWalker.IPV4 && type != LinkWalker.IPV6) {
            skip(i, type == LinkWalker.CUT ? SkipReason.CUT_SHORT : SkipReason.NOT_IP);
        } else if (offset >= captured) {
            skip(i, SkipReason.CUT_SHORT);
        } else if (type == LinkWalker.IPV4 && offset + 10 <= captured) {
            ipv4(i, frame, offset, captured);
        } else if (type == LinkWalker.IPV6 && offset + 7 <= captured) {
            ipv6(i, frame, offset, captured);
        } else {
            cutHeader(i, frame + offset, offset, captured, type == LinkWalker.IPV4);
        }
    }

    /** Needs the header up to its protocol. */
    private void ipv4(int i, long frame, int offset, int captured) {
        long first = Memory.u64(frame + offset);
        int headerLength = (int) (first >>> 56 & 15) * 4;
        int total = (int) (first >>> 32) & 0xffff;
        if (total == 0) {
            total = wireLength(i) - offset; // Segmentation offload leaves the length to the card.
        }
        if (first >>> 60 != 4 || headerLength < IPV4_BYTES || total < headerLength) {
            skip(i, SkipReason.MALFORMED_IP);
            return;
        }
        network[i] = offset << Header.KIND_BITS | IPV4_KIND;
        totalLength[i] = total;
        limit[i] = Math.min(captured, offset + total);
        hasOptions |= headerLength > IPV4_BYTES;
        payload(i, offset + headerLength, (int) first & 0xffff, Memory.u8(frame + offset + 9));
    }

    /** Needs the header up to its next-header byte. */
    private void ipv6(int i, long frame, int offset, int captured) {
        if (Memory.u8(frame + offset) >>> 4 != 6) {
            skip(i, SkipReason.MALFORMED_IP);
            return;
        }
        int next = Memory.u8(frame + offset + 6);
        int total = IPV6_BYTES + Memory.u16(frame + offset + 4);
        if (total == IPV6_BYTES && next != NO_NEXT_HEADER) {
            total = Math.max(total, wireLength(i) - offset); // Segmentation offload, or a jumbogram.
        }
        network[i] = offset << Header.KIND_BITS | IPV6_KIND;
        totalLength[i] = total;
        limit[i] = Math.min(captured, offset + total);
        extensions(i, frame, offset + IPV6_BYTES, next);
    }

    private void extensions(int i, long frame, int offset, int next) {
        int fragment = 0;
        for (int headers = 0; isExtension(next) && (fragment & FRAGMENT_OFFSET_MASK) == 0; headers++) {
            if (offset + (next == FRAGMENT ? 4 : 2) > limit[i] || headers == MAX_EXTENSIONS) {
                noPayload(i);
                return;
            }
            int units = Memory.u8(frame + offset + 1);
            int length = next == FRAGMENT ? 8 : next == AUTHENTICATION ? (units + 2) * 4 : (units + 1) * 8;
            if (next == FRAGMENT) {
                int offsetAndMore = Memory.u16(frame + offset + 2);
                fragment = (offsetAndMore & 1) << 13 | offsetAndMore >>> 3;
            }
            next = Memory.u8(frame + offset);
            offset += length;
        }
        payload(i, offset, fragment, next);
    }

    /** The {@link Header#kind} of a protocol's header, or 0 if no field lies in it. */
    public static int transportKind(int protocol) {
        return TRANSPORT_KINDS[protocol];
    }

    /** Whether an IPv6 next header comes before the payload. */
    public static boolean isExtension(int next) {
        return next == 0 || next == 43 || next == FRAGMENT || next == AUTHENTICATION || next == 60;
    }

    private void payload(int i, int offset, int fragment, int protocol) {
        fragmentAndProtocol[i] = fragment << 8 | protocol;
        transport[i] =
                offset << Header.KIND_BITS | ((fragment & FRAGMENT_OFFSET_MASK) == 0 ? TRANSPORT_KINDS[protocol] : 0);
    }

    private void cutHeader(int i, long header, int offset, int captured, boolean v4) {
        int lengthEnd = v4 ? 4 : 6;
        network[i] = (v4 ? Header.IPV4 : Header.IPV6).at(offset);
        totalLength[i] =
                offset + lengthEnd > captured ? -1 : Memory.u16(header + lengthEnd - 2) + (v4 ? 0 : IPV6_BYTES);
        limit[i] = captured;
        noPayload(i);
    }

    private void noPayload(int i) {
        transport[i] = 0;
        fragmentAndProtocol[i] = -1;
    }

    private void skip(int i, SkipReason reason) {
        network[i] = 0;
        transport[i] = 0;
        limit[i] = frames.capturedLength[i];
        skipReason[i] = reason;
        skipped++;
    }

    /** Bounded so that adding an offset cannot overflow. */
    private int wireLength(int i) {
        return (int) Math.min(Integer.toUnsignedLong(frames.wireLength[i]), 1 << 30);
    }
}
