package io.tapscope.traffic;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Five minutes of a busy link: two-way TCP and UDP conversations of heavy-tailed length between hosts of Zipf-like
 * popularity, 15% over IPv6 and 10% in a VLAN, cut at 96 bytes. There is a host for every 80 packets and about one
 * five-tuple for every 10.
 */
public final class Trace {
    /** 2026-01-01T00:00:00Z. */
    public static final long START_SECONDS = 1_767_225_600L;

    public static final int SNAP_LENGTH = 96;

    private static final long DURATION_MICROS = 300_000_000L;
    private static final int TUNNEL_BYTES = 50;
    private static final byte[][] TUNNEL_ENDS = {{10, 0, 0, 1}, {10, 0, 0, 2}};
    private static final double IPV6_SHARE = 0.15;
    private static final int[] TCP_SERVICES = {443, 443, 443, 80, 80, 22, 25, 8080};
    private static final int[] UDP_SERVICES = {53, 53, 443, 123};

    private final SplittableRandom random;
    private final int hosts;

    private final Variant variant;

    public enum Variant {
        MIXED,
        IPV6_ONLY,
        /** IPv4 with no tags and no payloads, so that all frames have the least size. */
        SMALLEST,
        /** All in VXLAN, and cut at as many more bytes. */
        TUNNELLED
    }

    private Trace(long seed, long packets, Variant variant) {
        this.variant = variant;
        random = new SplittableRandom(seed);
        hosts = (int) Math.max(20, packets / 80);
    }

    /** Arguments: the file to write, the number of packets, the seed. */
    public static void main(String[] args) throws IOException {
        write(Path.of(args[0]), Long.parseLong(args[1]), Long.parseLong(args[2]));
    }

    public static void write(Path file, long packets, long seed) throws IOException {
        write(List.of(file), packets, seed);
    }

    /** The same traffic over several links, of which each direction of a conversation takes one by its ports. */
    public static void write(List<Path> links, long packets, long seed) throws IOException {
        write(links, packets, seed, Variant.MIXED);
    }

    public static void write(List<Path> links, long packets, long seed, Variant variant) throws IOException {
        Trace trace = new Trace(seed, packets, variant);
        int snapLength = SNAP_LENGTH + (variant == Variant.TUNNELLED ? TUNNEL_BYTES : 0);
        Conversation[] open = new Conversation[(int) Math.max(8, packets / 400)];
        Arrays.setAll(open, _ -> trace.new Conversation());
        List<PcapWriter> out = new ArrayList<>();
        try {
            for (Path link : links) {
                OutputStream bytes = Files.newOutputStream(link);
                out.add(new PcapWriter(bytes, ByteOrder.LITTLE_ENDIAN, false, PcapWriter.ETHERNET, snapLength));
            }
            for (long i = 0; i < packets; i++) {
                int slot = trace.random.nextInt(open.length);
                if (open[slot].sent == open[slot].packets) {
                    open[slot] = trace.new Conversation();
                }
                Frame frame = open[slot].next();
                out.get(open[slot].route % out.size())
                        .write(START_SECONDS * 1_000_000_000 + i * DURATION_MICROS / packets * 1000, frame);
            }
        } finally {
            for (PcapWriter link : out) {
                link.close();
            }
        }
    }

    private byte[] host(boolean ipv6) {
        double population = variant == Variant.IPV6_ONLY || variant == Variant.SMALLEST
                ? hosts
                : hosts * (ipv6 ? IPV6_SHARE : 1 - IPV6_SHARE);
        // The rank's density falls as rank^-0.8; an odd multiplier scatters ranks over addresses one to one.
        int rank = (int) (population * Math.pow(random.nextDouble(), 5));
        int scattered = (rank + 1) * 0x9e3779b1;
        return ipv6
                ? ByteBuffer.allocate(16)
                        .putInt(0x20010db8)
                        .putInt(scattered)
                        .putLong(rank + 1L)
                        .array()
                : ByteBuffer.allocate(4)
                        .putInt(10 << 24 | (scattered & 0xff_ffff))
                        .array();
    }

    private final class Conversation {
        private final boolean ipv6 =
                (random.nextDouble() < IPV6_SHARE && variant != Variant.SMALLEST) || variant == Variant.IPV6_ONLY;
        private final boolean tcp = random.nextDouble() < 0.8;
        private final byte[][] addresses = {host(ipv6), host(ipv6)};
        private final int[] ports = {random.nextInt(32_768, 61_000), service(tcp ? TCP_SERVICES : UDP_SERVICES)};
        private final int[] sequence = {random.nextInt(), random.nextInt()};
        private final int vlan = random.nextInt(10) == 0 && variant != Variant.SMALLEST ? random.nextInt(100, 116) : 0;
        private final int packets = (int) (7.4 / Math.pow(1 - random.nextDouble(), 1 / 1.4));
        private int sent;
        private int route;

        Frame next() {
            int from = sent < 3 ? sent % 2 : random.nextInt(2);
            int to = 1 - from;
            sent++;
            route = ports[0] >> (4 * from);
            Frame frame = tcp
                    ? segment(from, to)
                    : Frame.payload(variant == Variant.SMALLEST ? 18 : random.nextInt(20, 600))
                            .udp(ports[from], ports[to]);
            frame = frame.ip(addresses[from], addresses[to], 64 - from * 7);
            frame = (vlan == 0 ? frame : frame.vlan(vlan)).ethernet();
            return variant == Variant.TUNNELLED
                    ? frame.vxlan(5).ip(TUNNEL_ENDS[from], TUNNEL_ENDS[to], 64).ethernet()
                    : frame;
        }

        private Frame segment(int from, int to) {
            int control = sent <= 2 ? Frame.SYN : sent == packets ? Frame.FIN : 0;
            int length = control != 0 || random.nextInt(3) == 0 ? 0 : Math.min(1420, random.nextInt(40, 2400));
            int flags = sent == 1 ? control : control | Frame.ACK;
            int acknowledged = sent == 1 ? 0 : sequence[to];
            length = variant == Variant.SMALLEST ? 6 : length;
            Frame segment = Frame.payload(length).tcp(ports[from], ports[to], flags, sequence[from], acknowledged);
            sequence[from] += control != 0 ? 1 : length;
            return segment;
        }

        private int service(int[] choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
