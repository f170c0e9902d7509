package io.tapscope.protocols.management;

import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.type.Type;
import java.util.List;

/** The messages of DHCP for IPv4; see RFC 2131 and RFC 2132. */
public final class Dhcp implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int TYPE =
            COLUMNS.string("type", "'discover', 'offer', 'request', 'decline', 'ack', 'nak', 'release' or 'inform'");
    private static final int TRANSACTION = COLUMNS.integer("xid", 32, "Transaction");
    private static final int CLIENT_MAC = COLUMNS.of(Type.MAC, "client_mac", "The client's hardware address");
    private static final int CLIENT_IP = COLUMNS.address("client_ip", "The address that it has");
    private static final int YOUR_IP = COLUMNS.address("your_ip", "The one that it is given");
    private static final int REQUESTED_IP = COLUMNS.address("requested_ip", "The one that it asks for");
    private static final int RELAY_IP = COLUMNS.address("relay_ip", "The relay agent");
    private static final int SERVER = COLUMNS.address("server_id", "The server's identifier");
    private static final int ROUTER = COLUMNS.address("router", "The first router that it names");
    private static final int NAME_SERVER = COLUMNS.address("dns_server", "The first name server");
    private static final int LEASE = COLUMNS.integer("lease", 32, "In seconds");
    private static final int HOST = COLUMNS.string("hostname", "The client's name");
    private static final int VENDOR = COLUMNS.string("vendor", "Its vendor class");

    public static final Protocol PROTOCOL = Protocol.of(
                    "DHCP",
                    "DHCP and BOOTP messages over IPv4",
                    "protocol = 17 AND destPort IN (67, 68)",
                    COLUMNS,
                    Dhcp::new)
            .statelessWithout();

    private static final List<String> TYPES =
            List.of("discover", "offer", "request", "decline", "ack", "nak", "release", "inform");
    private static final long COOKIE = 0x6382_5363L;
    private static final int BYTES_AFTER_MAC = 10 + 64 + 128;
    private static final int END = 255;

    private final Rows rows;

    private Dhcp(Rows rows) {
        this.rows = rows;
    }

    @Override
    public void accept(Packet packet) {
        Cursor in = packet.payload();
        MalformedException.unless(in.peek(0) == 1 || in.peek(0) == 2, "not a message");
        boolean hasMac = in.peek(2) == 6;
        rows.begin(packet)
                .set(TRANSACTION, in.skip(4).u32())
                .set(CLIENT_IP, in.skip(4).address(4))
                .set(YOUR_IP, in.address(4))
                .set(RELAY_IP, in.skip(4).address(4));
        long mac = in.number(6);
        rows.setIfKnown(CLIENT_MAC, hasMac ? mac : -1);
        if (in.length() >= BYTES_AFTER_MAC + 4 && in.skip(BYTES_AFTER_MAC).u32() == COOKIE) {
            while (!in.isEmpty() && in.peek(0) != END) {
                int code = in.u8();
                option(code, in.take(code == 0 ? 0 : in.u8()));
            }
        }
        rows.end();
    }

    private void option(int code, Cursor value) {
        switch (value.isEmpty() ? 0 : code) {
            case 3 -> rows.set(ROUTER, value.address(4));
            case 6 -> rows.set(NAME_SERVER, value.address(4));
            case 12 -> rows.set(HOST, value);
            case 50 -> rows.set(REQUESTED_IP, value.address(4));
            case 51 -> rows.set(LEASE, value.u32());
            case 53 -> {
                int type = value.u8();
                rows.set(TYPE, type >= 1 && type <= TYPES.size() ? TYPES.get(type - 1) : Integer.toString(type));
            }
            case 54 -> rows.set(SERVER, value.address(4));
            case 60 -> rows.set(VENDOR, value);
            default -> {}
        }
    }
}
