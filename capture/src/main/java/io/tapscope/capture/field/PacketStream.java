package io.tapscope.capture.field;

import io.tapscope.capture.decode.Header;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A built-in stream: the frames for which one field lies in a range. All of them have the same columns. */
public record PacketStream(
        String name, String description, @Nullable Field field, int lowest, int highest) {
    private static final Field VERSION = Fields.named("ipversion");
    private static final Field ETHERTYPE = Fields.named("ethertype");

    public static final List<PacketStream> ALL = List.of(
            new PacketStream("Packets", "Every frame", null, 0, 0),
            new PacketStream("IP", "IPv4 and IPv6 packets, with all fragments", VERSION, 4, 6),
            new PacketStream("IPV4", "IPv4 packets", VERSION, 4, 4),
            new PacketStream("IPV6", "IPv6 packets", VERSION, 6, 6),
            transport("TCP", "TCP segments, without later fragments", Header.TCP),
            transport("UDP", "UDP datagrams, without later fragments", Header.UDP),
            transport("ICMP", "ICMP and ICMPv6 messages", Header.ICMP),
            transport("SCTP", "SCTP packets", Header.SCTP),
            new PacketStream("ARP", "ARP messages", ETHERTYPE, 0x0806, 0x0806));

    /** In any case; null if there is none. */
    public static @Nullable PacketStream named(String name) {
        for (PacketStream stream : ALL) {
            if (stream.name.equalsIgnoreCase(name)) {
                return stream;
            }
        }
        return null;
    }

    public boolean needsIp() {
        return field != null && !field.equals(ETHERTYPE);
    }

    private static PacketStream transport(String name, String description, Header header) {
        return new PacketStream(name, description, Fields.TRANSPORT_KIND, header.kind(), header.kind());
    }
}
