package io.tapscope.traffic;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * A frame under construction, built from the inside out: {@code Frame.payload(100).udp(53, 53).ip(a, b).ethernet()}.
 * Each step adds a header that announces what it wraps. Checksums are zero.
 */
public final class Frame {
    public static final int FIN = 0x01;
    public static final int SYN = 0x02;
    public static final int RST = 0x04;
    public static final int ACK = 0x10;

    private static final int IPV4 = 0x0800;
    private static final int IPV6 = 0x86dd;
    private static final int BRIDGED_ETHERNET = 0x6558;

    /** The leading bytes; the rest, up to {@link #length}, are zeros that nobody needs to store. */
    private final byte[] head;

    private final int length;

    /** The IP protocol number or ethertype by which the next header announces this one. */
    private final int type;

    private Frame(byte[] head, int length, int type) {
        this.head = head;
        this.length = length;
        this.type = type;
    }

    public static Frame payload(int length) {
        return new Frame(new byte[0], length, 0);
    }

    public static Frame payload(byte[] bytes) {
        return new Frame(bytes.clone(), bytes.length, 0);
    }

    public int length() {
        return length;
    }

    /** The bytes that a capture with this snap length holds. */
    public byte[] bytes(int snapLength) {
        return Arrays.copyOf(head, Math.min(length, snapLength));
    }

    /** Announces this frame as another IP protocol or ethertype. */
    public Frame as(int newType) {
        return new Frame(head, length, newType);
    }

    /** Overwrites bytes from an offset on, to make a frame that no builder would. */
    public Frame patch(int offset, String hex) {
        byte[] patch = HexFormat.of().parseHex(hex);
        byte[] bytes = Arrays.copyOf(head, Math.max(head.length, offset + patch.length));
        System.arraycopy(patch, 0, bytes, offset, patch.length);
        return new Frame(bytes, Math.max(length, bytes.length), type);
    }

    /** Puts a header, given in hexadecimal, in front. */
    public Frame under(String hex) {
        return wrap(type, ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    public Frame tcp(int sourcePort, int destinationPort, int flags, int sequence, int acknowledged) {
        ByteBuffer header =
                ports(20, sourcePort, destinationPort).putInt(sequence).putInt(acknowledged);
        return wrap(6, header.putShort((short) (5 << 12 | flags)).putShort((short) 65_535));
    }

    public Frame udp(int sourcePort, int destinationPort) {
        return wrap(17, ports(8, sourcePort, destinationPort).putShort((short) (length + 8)));
    }

    public Frame icmp(int icmpType, int code) {
        return wrap(1, ByteBuffer.allocate(8).put((byte) icmpType).put((byte) code));
    }

    /** An eight-byte IPv6 extension header of the given protocol number. */
    public Frame extension(int protocol) {
        return wrap(protocol, ByteBuffer.allocate(8).put((byte) type));
    }

    public Frame ip(String source, String destination) {
        return ip(
                InetAddress.ofLiteral(source).getAddress(),
                InetAddress.ofLiteral(destination).getAddress(),
                64);
    }

    /** An IPv4 or IPv6 header, by the length of the addresses. */
    public Frame ip(byte[] source, byte[] destination, int ttl) {
        byte protocol = (byte) (type == IPV4 ? 4 : type == IPV6 ? 41 : type);
        if (source.length == 16) {
            ByteBuffer header = ByteBuffer.allocate(40).putInt(6 << 28).putShort((short) length);
            return wrap(IPV6, header.put(protocol).put((byte) ttl).put(source).put(destination));
        }
        ByteBuffer header = ByteBuffer.allocate(20).putShort((short) 0x4500).putShort((short) (length + 20));
        header.putInt(0).put((byte) ttl).put(protocol).putShort((short) 0);
        return wrap(IPV4, header.put(source).put(destination));
    }

    /** Cuts an IP packet without options into fragments of at most so many bytes of its payload, a multiple of 8. */
    public List<Frame> fragments(int identification, int bytes) {
        byte[] whole = bytes(length);
        int header = type == IPV4 ? 20 : 40;
        List<Frame> fragments = new ArrayList<>();
        for (int from = header; from < length; from += bytes) {
            int size = Math.min(bytes, length - from);
            int more = from + size < length ? 1 : 0;
            ByteBuffer front = ByteBuffer.allocate(type == IPV4 ? 20 : 48).put(whole, 0, header);
            if (type == IPV4) {
                front.putShort(2, (short) (20 + size))
                        .putInt(4, identification << 16 | more << 13 | (from - header) / 8);
            } else {
                front.putShort(4, (short) (8 + size)).put(6, (byte) 44);
                front.putInt(whole[6] << 24 | (from - header) | more).putInt(identification);
            }
            fragments.add(payload(Arrays.copyOfRange(whole, from, from + size)).wrap(type, front));
        }
        return fragments;
    }

    public Frame gre(int key) {
        return wrap(47, ByteBuffer.allocate(8).putInt(0x2000_0000 | type).putInt(key));
    }

    public Frame vxlan(int network) {
        return wrap(0, ByteBuffer.allocate(8).putInt(0x0800_0000).putInt(network << 8))
                .udp(49_152, 4789);
    }

    public Frame geneve(int network) {
        return wrap(0, ByteBuffer.allocate(8).putInt(type).putInt(network << 8)).udp(49_152, 6081);
    }

    public Frame gtp(int endpoint) {
        return wrap(0, ByteBuffer.allocate(8).putInt(0x30ff_0000 | length).putInt(endpoint))
                .udp(2152, 2152);
    }

    public Frame mpls(int label) {
        int bottomOfStack = type == 0x8847 ? 0 : 0x100;
        return wrap(0x8847, ByteBuffer.allocate(4).putInt(label << 12 | bottomOfStack | 64));
    }

    public Frame pppoe() {
        ByteBuffer header = ByteBuffer.allocate(8).putInt(0x1100_0001).putShort((short) (length + 2));
        return wrap(0x8864, header.putShort((short) (type == IPV4 ? 0x21 : 0x57)));
    }

    public Frame vlan(int id) {
        return wrap(0x8100, ByteBuffer.allocate(4).putInt(id << 16 | type));
    }

    /** An Ethernet header from 02:00:00:00:00:01 to 02:00:00:00:00:02, with padding to the 60-byte minimum. */
    public Frame ethernet() {
        ByteBuffer header =
                ByteBuffer.allocate(14).putLong(0x0200_0000_0002_0200L).putInt(1);
        Frame frame = wrap(BRIDGED_ETHERNET, header.putShort((short) type));
        return new Frame(frame.head, Math.max(60, frame.length), frame.type);
    }

    private static ByteBuffer ports(int headerLength, int source, int destination) {
        return ByteBuffer.allocate(headerLength).putShort((short) source).putShort((short) destination);
    }

    private Frame wrap(int outerType, ByteBuffer header) {
        int added = header.capacity();
        byte[] bytes = new byte[added + head.length];
        header.get(0, bytes, 0, added);
        System.arraycopy(head, 0, bytes, added, head.length);
        return new Frame(bytes, added + length, outerType);
    }
}
