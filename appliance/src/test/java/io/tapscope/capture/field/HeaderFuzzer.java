package io.tapscope.capture.field;

import io.tapscope.appliance.HeaderTraffic;
import io.tapscope.appliance.fuzz.Fence;
import io.tapscope.appliance.fuzz.Fuzzer;
import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.filter.Sieve;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Type;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Headers: no field, and no pcap filter, may depend on what lies around a frame or on the frame before. The input is a
 * byte for the link type, two for the bytes that the snap length cut off, and the frame.
 */
public final class HeaderFuzzer implements Fuzzer {
    private static final int PREFIX_BYTES = 3;
    private static final List<LinkType> LINKS =
            Stream.of(LinkType.values()).filter(link -> link != LinkType.NONE).toList();
    private static final Frame TCP = Frame.payload(new byte[] {'h', 'i'}).tcp(1, 80, Frame.SYN, 3, 4);
    private static final Frame V4 = TCP.ip("10.0.0.1", "10.0.0.2");
    private static final Frame V6 = TCP.extension(60).extension(44).extension(0).ip("2001:db8::1", "2001:db8::2");
    private static final String WIFI = "08010000" + "020000000001".repeat(3) + "0000aaaa030000000800";
    private static final Map<LinkType, String> LINK_HEADERS = Map.ofEntries(
            Map.entry(LinkType.ETHERNET, "02".repeat(12) + "0800"),
            Map.entry(LinkType.LOOPBACK, "02000000"),
            Map.entry(LinkType.RAW_IP, ""),
            Map.entry(LinkType.PPP, "ff030021"),
            Map.entry(LinkType.PPPOE, "11000001002c0021"),
            Map.entry(LinkType.CISCO_HDLC, "0f000800"),
            Map.entry(LinkType.LINUX_SLL, "000000010006" + "02".repeat(8) + "0800"),
            Map.entry(LinkType.LINUX_SLL2, "080000000000000100010006" + "02".repeat(8)),
            Map.entry(LinkType.WIFI, WIFI),
            Map.entry(LinkType.RADIOTAP, "000009000200000000" + WIFI),
            Map.entry(LinkType.MPLS, "00001140"));

    private final Fence fence = new Fence();
    private final PacketBatch batch = new PacketBatch();
    private final Sieve filter;
    private final Sieve duplicates = new Sieve(null, Duration.ofNanos(1), false);
    private final byte[] earlier = V6.vlan(1)
            .ethernet()
            .vxlan(7)
            .ip("1.1.1.1", "2.2.2.2")
            .vlan(2)
            .vlan(3)
            .ethernet()
            .bytes(999);

    public HeaderFuzzer() throws IOException {
        String loads = "tcp[tcp[12] >> 2 : 4] > 5 or udp[8:2] % ip[8] = 1 or ip6[len - 60] = 7 or ip[ip[2:2] - 1] = 9";
        filter = new Sieve(new PacketFilter(loads), Duration.ZERO, false);
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        LINKS.forEach(link -> seeds.add(seed(link, V4.under(LINK_HEADERS.get(link)))));
        Stream.of(
                        V6,
                        V4.vlan(1).vlan(2),
                        V4.mpls(1).mpls(2),
                        V6.pppoe(),
                        V4.gre(9).ip("1.1.1.1", "2.2.2.2"),
                        V6.ethernet().vxlan(7).ip("1.1.1.1", "2.2.2.2"),
                        V4.ethernet().geneve(7).ip("::1", "::2"),
                        V4.gtp(8).ip("1.1.1.1", "2.2.2.2").ip("::1", "::2"),
                        V4.icmp(3, 1).ip("1.1.1.1", "2.2.2.2"))
                .forEach(packet -> seeds.add(seed(LinkType.ETHERNET, packet.ethernet())));
        return seeds;
    }

    @Override
    public List<byte[]> furtherSeeds() {
        HeaderTraffic traffic = new HeaderTraffic(1);
        return Stream.generate(() -> seed(LinkType.ETHERNET, traffic.frame()))
                .limit(200)
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        if (input.length < PREFIX_BYTES) {
            return false;
        }
        LinkType link = LINKS.get((input[0] & 0xff) % LINKS.size());
        byte[] frame = Arrays.copyOfRange(input, PREFIX_BYTES, input.length);
        int wire = frame.length + (input[1] << 8 | (input[2] & 0xff));
        // Only the first place in the batch has held another frame.
        place(0, fence.atEnd(earlier), earlier.length, earlier.length, LinkType.ETHERNET);
        batch.filled(1);
        IntStream.range(0, Fields.count()).forEach(batch::column);

        byte[] ones = new byte[Frames.HEADROOM];
        Arrays.fill(ones, (byte) -1);
        long last = fence.atEnd(new Wire().bytes(ones).bytes(frame).toBytes()) + ones.length;
        long first = fence.atStart(Frames.HEADROOM, frame);
        // With four, a column can be loaded for one of them alone.
        for (int i = 0; i < 4; i++) {
            place(i, i % 2 == 0 ? last : first, frame.length, wire, link);
        }
        batch.filled(4);
        boolean isIp = false;
        for (int id = 0; id < Fields.count(); id++) {
            Field field = Fields.byId(id);
            Object alone = value(field, batch.column(id, new int[1], 1), 0);
            Object together = value(field, batch.column(id), 1);
            if (!Objects.equals(alone, together) && field != Fields.POSITION && field != Fields.FEED_ROW) {
                throw new AssertionError(field.name() + " is " + alone + " or " + together);
            }
            isIp |= alone != null && field.name().equals("srcIP");
        }
        if (filter.apply(batch).size() % 4 != 0) {
            throw new AssertionError("the filter passes only some copies of a frame");
        }
        duplicates.apply(batch);
        return isIp;
    }

    private void place(int i, long address, int captured, int wire, LinkType link) {
        Frames frames = batch.frames();
        frames.address[i] = address;
        frames.capturedLength[i] = captured;
        frames.wireLength[i] = wire;
        frames.linkType[i] = link.code();
        batch.timestampNanos[i] += i == 0 ? 1 : 2;
    }

    private static Object value(Field field, long[][] lanes, int i) {
        Type type = field.column().type();
        if (type == Type.IP) {
            return lanes[0][i] == 0 ? null : List.of(lanes[0][i], lanes[1][i], lanes[2][i]);
        }
        if (type == Type.STRING) {
            return lanes[1][i] < 0 ? null : Arrays.hashCode(Memory.read(lanes[0][i], (int) lanes[1][i]));
        }
        int bits = field.column().bits();
        if (lanes[0][i] == -1 ? !field.column().nullable() : bits < Long.SIZE && lanes[0][i] >>> bits != 0) {
            throw new AssertionError(field.name() + " is " + lanes[0][i] + ", which its column cannot hold");
        }
        return lanes[0][i] == -1 ? null : lanes[0][i];
    }

    private static byte[] seed(LinkType link, Frame frame) {
        return new Wire()
                .u8(LINKS.indexOf(link), 0, 0)
                .bytes(frame.bytes(frame.length()))
                .toBytes();
    }
}
