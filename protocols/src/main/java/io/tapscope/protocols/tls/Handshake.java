package io.tapscope.protocols.tls;

import static java.util.Objects.requireNonNull;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Unread;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Rows;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The two hellos of a handshake, in whichever order they come, and the columns that they give. */
final class Handshake {
    static final int PATIENCE_SECONDS = 10;

    private static final int NAME = Attributes.COMMON;
    private static final int OFFERED = NAME + 1;
    private static final int CLIENT_VERSION = NAME + 2;
    private static final int FINGERPRINT = NAME + 3;
    private static final int VERSION = NAME + 4;
    private static final int CIPHER = NAME + 5;
    private static final int CHOSEN = NAME + 6;
    private static final int LATENCY = NAME + 7;

    private final char transport;
    private final Unread[] messages = {new Unread(), new Unread()};
    private final boolean[] isRead = new boolean[2];
    private @Nullable Hello client;
    private @Nullable Hello server;
    private int clientSide;
    private int helloBytes;
    private long clientNanos = Holds.NONE;
    private long serverNanos;

    Handshake(char transport) {
        this.transport = transport;
    }

    static Attributes newColumns() {
        Attributes columns = new Attributes();
        columns.string("sni", "The server name; the source is the client, and `time` is when its hello had come");
        columns.string("alpn", "The protocols that it offers, between commas");
        columns.string("client_version", "The highest version that it offers, such as 'TLS 1.3'");
        columns.string("ja4", "Its JA4 fingerprint");
        columns.string("version", "The server's choice; NULL if no ServerHello came");
        columns.integer("cipher", 16, "The number of its cipher suite");
        columns.string("server_alpn", "Its protocol, which TLS 1.3 hides");
        columns.integer("latency", 63, "Nanoseconds between the hellos");
        return columns;
    }

    /** Takes the next bytes of a side's handshake messages. */
    void add(int side, Cursor bytes, long nanos) {
        if (isRead[side] || bytes.isEmpty()) {
            return;
        }
        Cursor in = messages[side].with(bytes);
        int type = in.peek(0);
        isRead[side] = type != Hello.CLIENT && type != Hello.SERVER;
        Hello hello = isRead[side] ? null : Hello.first(in.fork());
        isRead[side] |= hello != null;
        messages[side].keep(isRead[side] ? in.skip(in.length()) : in);
        helloBytes += hello == null ? 0 : hello.heapBytes();
        if (hello != null && type == Hello.SERVER) {
            server = hello;
            serverNanos = nanos;
        } else if (hello != null && client == null) {
            client = hello;
            clientSide = side;
            clientNanos = nanos;
        }
    }

    /** Whether a side has nothing more to tell. */
    boolean isRead(int side) {
        return isRead[side];
    }

    int clientSide() {
        return clientSide;
    }

    /** The time of its row, if it has a ClientHello that is not reported yet. */
    long owedNanos() {
        return clientNanos;
    }

    int heapBytes() {
        return 150 + helloBytes + messages[0].heapBytes() + messages[1].heapBytes();
    }

    /** Fills a row that has been begun. */
    Rows report(Rows row) {
        Hello offer = requireNonNull(client);
        row.set(NAME, offer.name());
        row.set(
                OFFERED,
                offer.protocols().isEmpty() || !row.wants(OFFERED) ? null : String.join(",", offer.protocols()));
        row.set(CLIENT_VERSION, row.wants(CLIENT_VERSION) ? nameOf(offer.version()) : null);
        row.set(FINGERPRINT, row.wants(FINGERPRINT) ? Ja4.of(offer, transport) : null);
        if (server != null) {
            row.set(VERSION, row.wants(VERSION) ? nameOf(server.version()) : null)
                    .setIfKnown(CIPHER, server.ciphers().length == 0 ? -1 : server.ciphers()[0])
                    .set(
                            CHOSEN,
                            server.protocols().isEmpty()
                                    ? null
                                    : server.protocols().getFirst())
                    .set(LATENCY, Math.max(0, serverNanos - clientNanos));
        }
        clientNanos = Holds.NONE;
        return row;
    }

    private static String nameOf(int version) {
        return version == 0x0300
                ? "SSL 3.0"
                : version > 0x0300 && version <= 0x0304
                        ? "TLS 1." + (version - 0x0301)
                        : "0x" + HexFormat.of().toHexDigits((short) version);
    }
}
