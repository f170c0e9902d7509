package io.tapscope.capture.decode;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tunnel that each frame of a batch belongs to, and the innermost packet in it. */
public final class Tunnels {
    public static final int MAX_DEPTH = 32;

    private static final int VXLAN_PORT = 4789;
    private static final int GENEVE_PORT = 6081;
    private static final int GTP_PORT = 2152;
    private static final Label GRE = Label.of("gre");
    private static final Label ERSPAN = Label.of("erspan");
    private static final Label VXLAN = Label.of("vxlan");
    private static final Label GENEVE = Label.of("geneve");
    private static final Label GTP = Label.of("gtpu");
    private static final Label IP_IN_IP = Label.of("ipip");
    private static final int UDP_KIND = Header.UDP.kind();
    private static final byte[] KNOWN_PORTS = new byte[1 << 16];

    static {
        IntStream.of(VXLAN_PORT, GENEVE_PORT, GTP_PORT).forEach(port -> KNOWN_PORTS[port] = 1);
    }

    /** The outermost tunnel. */
    public final @Nullable Label[] name = new Label[Batch.CAPACITY];

    /** Its key, session, network or endpoint number, or -1. */
    public final long[] id = new long[Batch.CAPACITY];

    private final Layers inner = new Layers();
    private final boolean entersFragments;
    private boolean hasCutShort;

    // The frame being opened, and what was found in it.
    private long frame;
    private int offset;
    private int limit;
    private long foundId;
    private LinkType foundLink = LinkType.NONE;

    /** The first fragment of a tunnel's packet shows the headers inside, but not all of the payload. */
    public Tunnels(boolean entersFragments) {
        this.entersFragments = entersFragments;
    }

    /** A quick test, which is true of any batch that has a tunnel. */
    static boolean mayBeIn(Layers layers) {
        IpLayers ip = layers.ip();
        Frames frames = layers.frames();
        int marks = 0;
        for (int i = 0; i < frames.count; i++) {
            int end = Header.offsetOf(ip.transport[i]) + Integer.BYTES;
            long ports = Memory.u32(frames.address[i] + (end & ~((ip.limit[i] - end) >> 31)) - Integer.BYTES);
            int kind = Header.kindOf(ip.transport[i]);
            marks |= (KNOWN_PORTS[(int) ports & 0xffff] | KNOWN_PORTS[(int) (ports >>> 16)])
                    & ((kind ^ UDP_KIND) - 1) >> 31;
            if (kind == 0) {
                int protocol = ip.protocol(i);
                marks |= protocol == 4 || protocol == 41 || protocol == IpLayers.GRE ? 1 : 0;
            }
        }
        return marks != 0;
    }

    /** A frame that is not a tunnel has an empty inner packet, of {@link LinkType#NONE}. */
    public Layers inner() {
        return inner;
    }

    public void decode(Layers outer) {
        Frames frames = inner.frames();
        frames.count = outer.frames().count;
        boolean deeper = false;
        for (int i = 0; i < frames.count; i++) {
            frames.address[i] = outer.frames().address[i];
            frames.capturedLength[i] = 0;
            frames.linkType[i] = LinkType.NONE.code();
            name[i] = enter(outer, i);
            id[i] = name[i] == null ? -1 : foundId;
            deeper |= name[i] != null;
        }
        inner.forget();
        for (int depth = 1; deeper && depth < MAX_DEPTH; depth++) {
            deeper = false;
            for (int i = 0; i < frames.count; i++) {
                deeper |= enter(inner, i) != null;
            }
            if (deeper) {
                inner.forget();
            }
        }
        for (int i = 0; deeper && i < frames.count; i++) {
            hasCutShort |= find(inner, i) != null;
        }
    }

    /** Whether it has ever met a frame with more than {@link #MAX_DEPTH} tunnels. */
    public boolean hasCutShort() {
        return hasCutShort;
    }

    /** If this frame is a tunnel, makes what it carries the inner packet. */
    private @Nullable Label enter(Layers layers, int i) {
        Label tunnel = find(layers, i);
        if (tunnel != null) {
            Frames frames = inner.frames();
            frames.wireLength[i] = Math.max(0, layers.ip().wireEnd(i) - offset);
            frames.address[i] = frame + Math.min(offset, limit);
            frames.capturedLength[i] = Math.max(0, limit - offset);
            frames.linkType[i] = foundLink.code();
        }
        return tunnel;
    }

    private @Nullable Label find(Layers layers, int i) {
        IpLayers ip = layers.ip();
        if (ip.fragmentOffset(i) != 0 || (!entersFragments && ip.isFragment(i))) {
            return null;
        }
        frame = layers.frames().address[i];
        offset = Header.offsetOf(ip.transport[i]);
        limit = ip.limit[i];
        foundId = -1;
        return switch (ip.protocol(i)) {
            case 4, 41 -> found(IP_IN_IP, 0, LinkType.RAW_IP);
            case IpLayers.GRE -> gre();
            case 17 -> overUdp();
            default -> null;
        };
    }

    private @Nullable Label overUdp() {
        if (!has(16)) {
            return null;
        }
        int source = u16(0);
        int destination = u16(2);
        offset += 8;
        if (destination == VXLAN_PORT && (u8(0) & 0x08) != 0) {
            foundId = u32(4) >>> 8;
            return found(VXLAN, 8, LinkType.ETHERNET);
        }
        if (destination == GENEVE_PORT && u8(0) >>> 6 == 0) {
            foundId = u32(4) >>> 8;
            return found(GENEVE, 8 + 4 * (u8(0) & 0x3f), linkOf(u16(2)));
        }
        return destination == GTP_PORT || source == GTP_PORT ? gtp() : null;
    }

    private @Nullable Label gtp() {
        int flags = u8(0);
        if (flags >>> 4 != 0b0011 || u8(1) != 0xff) {
            return null; // Not user data of version 1.
        }
        foundId = u32(4);
        int length = (flags & 7) == 0 ? 8 : 12;
        // Each extension header ends in the type of the next and starts with its own length.
        while ((flags & 4) != 0 && has(length + 1) && u8(length - 1) != 0 && u8(length) != 0) {
            length += 4 * u8(length);
        }
        return found(GTP, length, LinkType.RAW_IP);
    }

    private @Nullable Label gre() {
        if (!has(4)) {
            return null;
        }
        int flags = u16(0);
        int type = u16(2);
        boolean sequenced = (flags & 0x1000) != 0;
        offset += (flags & 0xc000) != 0 ? 8 : 4;
        if ((flags & 0x2000) != 0) {
            foundId = has(4) ? u32(0) : -1;
            offset += 4;
        }
        offset += (sequenced ? 4 : 0) + ((flags & 0x0087) == 0x0081 ? 4 : 0);
        if (type == 0x88be && !sequenced) {
            return found(ERSPAN, 0, LinkType.ETHERNET); // Type I has no header of its own.
        }
        if (type == 0x88be || type == 0x22eb) {
            foundId = has(4) ? u16(2) & 0x3ff : -1;
            int length = type == 0x88be ? 8 : has(12) && (u8(11) & 1) != 0 ? 20 : 12;
            return found(ERSPAN, length, LinkType.ETHERNET);
        }
        return found(GRE, 0, linkOf(type));
    }

    private static LinkType linkOf(int ethertype) {
        return switch (ethertype) {
            case LinkWalker.IPV4, LinkWalker.IPV6 -> LinkType.RAW_IP;
            case LinkWalker.BRIDGED_ETHERNET -> LinkType.ETHERNET;
            case LinkWalker.MPLS -> LinkType.MPLS;
            case 0x880b -> LinkType.PPP;
            default -> LinkType.NONE;
        };
    }

    private Label found(Label tunnel, int headerLength, LinkType link) {
        offset += headerLength;
        foundLink = link;
        return tunnel;
    }

    private boolean has(int bytes) {
        return offset + bytes <= limit;
    }

    private int u8(int at) {
        return Memory.u8(frame + offset + at);
    }

    private int u16(int at) {
        return Memory.u16(frame + offset + at);
    }

    private long u32(int at) {
        return Memory.u32(frame + offset + at);
    }
}
