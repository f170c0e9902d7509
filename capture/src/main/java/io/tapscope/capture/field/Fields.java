package io.tapscope.capture.field;

import static io.tapscope.capture.decode.Header.ARP;
import static io.tapscope.capture.decode.Header.ICMP;
import static io.tapscope.capture.decode.Header.IPV4;
import static io.tapscope.capture.decode.Header.IPV6;
import static io.tapscope.capture.decode.Header.SCTP;
import static io.tapscope.capture.decode.Header.TCP;
import static io.tapscope.capture.decode.Header.UDP;
import static io.tapscope.capture.field.Location.bytes;

import io.tapscope.capture.decode.Header;
import io.tapscope.capture.field.Origin.Derived;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The one table of packet fields. Decoding, code generation, {@code tapscope fields} and the reference all read it. */
public final class Fields {
    private static final List<Field> ALL = new ArrayList<>();

    /** Not for queries: a packet's source and offset, which order packets of equal time. */
    public static final Field POSITION = always("position", 63, Ordering.NONE, Derived.POSITION, "");

    /** Not for queries: the number of the feed that a row is of, and the address of that row. */
    public static final Field FEED = always("feed", 31, Ordering.NONE, Derived.FEED, "");

    public static final Field FEED_ROW = always("row", 63, Ordering.NONE, Derived.FEED_ROW, "");

    /** Not for queries: the {@link Header#kind} of the transport header, or 0. */
    public static final Field TRANSPORT_KIND = always("transport", 4, Ordering.NONE, Derived.TRANSPORT_KIND, "");

    /** Not for queries: what it takes to decode a frame again on another thread. */
    public static final Field FRAME =
            add(new Column("frame", Type.STRING, true, Long.SIZE, Ordering.NONE), Derived.FRAME, "");

    public static final Field LINK_TYPE = always("link_type", 4, Ordering.NONE, Derived.LINK_TYPE, "");

    /** Not for queries: the interface's name as one word, which any thread can follow. */
    public static final Field LABEL = always("label", 63, Ordering.NONE, Derived.LABEL, "");

    public static final Field IS_FRAGMENT =
            add(new Column("fragment", Type.BOOL, false, 1, Ordering.NONE), Derived.IS_FRAGMENT, "");

    public static final Field TIME = always("time", 34, Ordering.INCREASING, Derived.TIME, "Seconds since 1970");
    public static final Field TIMESTAMP =
            always("timestamp", 63, Ordering.INCREASING, Derived.TIMESTAMP, "Nanoseconds since 1970");

    /** Spellings from Gigascope's manuals and talks. */
    private static final Map<String, String> ALIASES = Map.of(
            "sourceip", "srcIP",
            "source_port", "srcPort",
            "dest_port", "destPort",
            "sequencenbr", "sequence_number",
            "urgent", "URG",
            "reset", "RST",
            "finish", "FIN");

    private static final List<Field> COLUMNS;
    private static final Map<Field, Field> DEEPEST = new HashMap<>();

    static {
        derived(
                "iface",
                Type.STRING,
                64,
                Derived.INTERFACE,
                "Name, or else number, of the interface, live or in a pcapng file");
        derived("direction", Type.STRING, 64, Derived.DIRECTION, "'in' or 'out', where the capture records it");
        derived(
                "tunnel",
                Type.STRING,
                64,
                Derived.TUNNEL,
                "Outermost tunnel: gre, erspan, vxlan, geneve, gtpu or ipip");
        derived("tunnel_id", Type.INT, 32, Derived.TUNNEL_ID, "Its GRE key, ERSPAN session, VNI or TEID");
        int firstTwinned = ALL.size();
        link();
        network();
        transport();
        List<Field> twinned = new ArrayList<>(ALL.subList(firstTwinned, ALL.size()));
        for (Field outer : twinned) {
            Column column = outer.column();
            Column twin = new Column("inner_" + column.name(), column.type(), true, column.bits(), Ordering.NONE);
            ALL.add(new Field(ALL.size(), twin, outer.origin(), Depth.INNER, outer.description()));
        }
        COLUMNS = List.copyOf(ALL.subList(TIME.id(), ALL.size()));
        twinned.add(IS_FRAGMENT);
        for (Field outer : twinned) {
            ALL.add(new Field(ALL.size(), outer.column(), outer.origin(), Depth.DEEPEST, outer.description()));
            DEEPEST.put(outer, ALL.getLast());
        }
    }

    private Fields() {}

    /** The columns of every packet stream. */
    public static List<Field> columns() {
        return COLUMNS;
    }

    /** The same field of the {@link Depth#DEEPEST} packet, or the field itself if it describes the whole frame. */
    public static Field deepest(Field field) {
        return DEEPEST.getOrDefault(field, field);
    }

    public static Field byId(int id) {
        return ALL.get(id);
    }

    public static Field named(String name) {
        for (Field field : columns()) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        throw new IllegalArgumentException(name);
    }

    /** The name of the field that has this other spelling, or else the spelling itself. */
    public static String resolveAlias(String spelling) {
        return ALIASES.getOrDefault(spelling.toLowerCase(Locale.ROOT), spelling);
    }

    static int count() {
        return ALL.size();
    }

    private static void link() {
        always("len", 32, Ordering.NONE, Derived.WIRE_LENGTH, "Length of the frame on the wire");
        always("caplen", 32, Ordering.NONE, Derived.CAPTURED_LENGTH, "Bytes of the frame that were captured");
        located("srcMAC", Type.MAC, "Source hardware address", bytes(Header.SOURCE_MAC, 0, 6));
        located("destMAC", Type.MAC, "Destination hardware address", bytes(Header.DESTINATION_MAC, 0, 6));
        number("vlan", "Outermost VLAN", bytes(Header.VLAN, 0, 2).masked(0x0fff));
        number(
                "vlan_priority",
                "Its priority code point",
                bytes(Header.VLAN, 0, 1).masked(0xe0));
        number(
                "vlan2",
                "Second VLAN of a QinQ frame",
                bytes(Header.SECOND_VLAN, 0, 2).masked(0x0fff));
        number("mpls_label", "Top MPLS label", bytes(Header.MPLS, 0, 3).masked(0xff_fff0));
        number("pppoe_session", "PPPoE session", bytes(Header.PPPOE, 2, 2));
        derived("ethertype", Type.INT, 16, Derived.ETHERTYPE, "Type of the payload behind any tags and labels");
        number("arp_op", "ARP operation: 1 request, 2 reply", bytes(ARP, 6, 2));
        located("arp_srcMAC", Type.MAC, "ARP sender's hardware address", bytes(ARP, 8, 6));
        located("arp_srcIP", Type.IP, "ARP sender's address", bytes(ARP, 14, 4));
        located("arp_destMAC", Type.MAC, "ARP target's hardware address", bytes(ARP, 18, 6));
        located("arp_destIP", Type.IP, "ARP target's address", bytes(ARP, 24, 4));
    }

    private static void network() {
        derived("ipversion", Type.INT, 3, Derived.IP_VERSION, "4 or 6");
        located("srcIP", Type.IP, "Source address", bytes(IPV4, 12, 4), bytes(IPV6, 8, 16));
        Location[] destination = {bytes(Header.ROUTE_END, 0, 4), bytes(IPV4, 16, 4), bytes(IPV6, 24, 16)};
        located("destIP", Type.IP, "Destination address; under an IPv4 source route, the final one", destination);
        located(
                "hopIP",
                Type.IP,
                "Destination in the fixed header: destIP, or a source route's next hop",
                destination[1],
                destination[2]);
        derived("protocol", Type.INT, 8, Derived.PROTOCOL, "IP protocol number, after IPv6 extension headers");
        number("ttl", "Time to live or hop limit", bytes(IPV4, 8, 1), bytes(IPV6, 7, 1));
        derived("total_length", Type.INT, 31, Derived.TOTAL_LENGTH, "Bytes of the IP packet, with its header");
        derived("hdr_length", Type.INT, 20, Derived.HEADER_LENGTH, "Bytes of IP header, options and extensions");
        number(
                "dscp",
                "Differentiated services",
                bytes(IPV4, 1, 1).masked(0xfc),
                bytes(IPV6, 0, 2).masked(0x0fc0));
        number(
                "ecn",
                "Congestion notification",
                bytes(IPV4, 1, 1).masked(0x03),
                bytes(IPV6, 1, 1).masked(0x30));
        number("flow_label", "IPv6 flow label", bytes(IPV6, 1, 3).masked(0x0f_ffff));
        number("id", "IPv4 identification", bytes(IPV4, 4, 2));
        located("DF", Type.BOOL, "IPv4 don't fragment", bytes(IPV4, 6, 1).masked(0x40));
        derived("MF", Type.BOOL, 1, Derived.MORE_FRAGMENTS, "More fragments follow");
        derived("offset", Type.INT, 13, Derived.FRAGMENT_OFFSET, "Fragment offset, in units of 8 bytes");
    }

    private static void transport() {
        number("srcPort", "TCP, UDP or SCTP source port", bytes(TCP, 0, 2), bytes(UDP, 0, 2), bytes(SCTP, 0, 2));
        number("destPort", "TCP, UDP or SCTP destination port", bytes(TCP, 2, 2), bytes(UDP, 2, 2), bytes(SCTP, 2, 2));
        number("flags", "TCP flags as one byte", bytes(TCP, 13, 1));
        List<String> flags = List.of("FIN", "SYN", "RST", "PSH", "ACK", "URG", "ECE", "CWR");
        for (int bit = 0; bit < flags.size(); bit++) {
            located(
                    flags.get(bit),
                    Type.BOOL,
                    "TCP flag " + (1 << bit),
                    bytes(TCP, 13, 1).masked(1L << bit));
        }
        number("sequence_number", "TCP sequence number, as sent", bytes(TCP, 4, 4));
        number("ack_number", "TCP acknowledgment number, as sent", bytes(TCP, 8, 4));
        number("window", "TCP receive window, unscaled", bytes(TCP, 14, 2));
        number("udp_length", "UDP length, with its header", bytes(UDP, 4, 2));
        number("icmp_type", "ICMP or ICMPv6 type", bytes(ICMP, 0, 1));
        number("icmp_code", "ICMP or ICMPv6 code", bytes(ICMP, 1, 1));
        number("sctp_tag", "SCTP verification tag", bytes(SCTP, 4, 4));
        derived("data_length", Type.INT, 31, Derived.DATA_LENGTH, "Bytes of TCP or UDP payload on the wire");
        derived("TCP_data", Type.STRING, 64, Derived.TCP_DATA, "The captured part of the TCP payload");
        derived("UDP_data", Type.STRING, 64, Derived.UDP_DATA, "The captured part of the UDP payload");
    }

    private static Field always(String name, int bits, Ordering ordering, Derived origin, String description) {
        return add(new Column(name, Type.INT, false, bits, ordering), origin, description);
    }

    private static void derived(String name, Type type, int bits, Derived origin, String description) {
        add(new Column(name, type, true, bits, Ordering.NONE), origin, description);
    }

    private static void number(String name, String description, Location... locations) {
        located(name, Type.INT, description, locations);
    }

    private static void located(String name, Type type, String description, Location... locations) {
        int bits = type == Type.IP ? Long.SIZE : Long.bitCount(locations[0].mask());
        add(new Column(name, type, true, bits, Ordering.NONE), new Origin.Located(List.of(locations)), description);
    }

    private static Field add(Column column, Origin origin, String description) {
        ALL.add(new Field(ALL.size(), column, origin, Depth.OUTER, description));
        return ALL.getLast();
    }
}
