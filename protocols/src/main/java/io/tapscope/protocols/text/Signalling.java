package io.tapscope.protocols.text;

import static java.util.stream.Collectors.joining;

import io.tapscope.protocols.tcp.BothTransports;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The messages of SIP (RFC 3261) and RTSP (RFC 2326), whose bodies have a stated length and may describe media. */
public final class Signalling implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int METHOD = COLUMNS.string("method", "Of the request, also in its responses");
    private static final int URI = COLUMNS.string("uri", "Of a request");
    private static final int STATUS = COLUMNS.integer("status", 10, "Of a response; NULL in a request");
    private static final int SEQUENCE = COLUMNS.integer("cseq", 63, "The number in CSeq");
    private static final int CALL = COLUMNS.string("call_id", "SIP's Call-ID, or RTSP's Session");
    private static final int CALLER = COLUMNS.string("caller", "The address in SIP's From");
    private static final int CALLEE = COLUMNS.string("callee", "That in To");
    private static final int AGENT = COLUMNS.string("user_agent", "User-Agent, or else Server");
    private static final int TRANSPORT = COLUMNS.string("transport", "RTSP's Transport");
    private static final int MEDIA = COLUMNS.string("media", "The kinds in its SDP, between commas");
    private static final int MEDIA_IP = COLUMNS.address("media_ip", "Where the first is to be sent");
    private static final int MEDIA_PORT = COLUMNS.integer("media_port", 16, "Its port");
    private static final int CODEC = COLUMNS.string("codec", "Its preferred codec, such as 'PCMA/8000'");

    static final String SIP_VERSION = "SIP/2.";
    static final String RTSP_VERSION = "RTSP/";
    static final String STARTS_WITH_CAPITAL = "protocol = 17 AND byte_at(UDP_data, 0) BETWEEN 65 AND 90";

    public static final Protocol SIP = Protocol.of(
            "SIP",
            "SIP messages over UDP and TCP, on any port",
            STARTS_WITH_CAPITAL + " OR " + TcpDecoder.WHERE,
            COLUMNS,
            rows -> overBoth(rows, message -> report(rows, message), SIP_VERSION));

    public static final Protocol RTSP = Protocol.of(
            "RTSP",
            "RTSP messages on any port, with the columns of SIP",
            TcpDecoder.WHERE,
            COLUMNS,
            rows -> overBoth(rows, message -> report(rows, message), RTSP_VERSION));

    private final Head head;
    private final Consumer<Message> reader;

    /**
     * It goes as the packet does, unless it is {@code reversed}.
     *
     * @param asked for a response, the method of its request if that was seen
     * @param described the media of the last description on its connection
     */
    record Message(
            Packet packet,
            boolean reversed,
            long nanos,
            Head head,
            List<Media> media,
            @Nullable String asked,
            List<Media> described) {
        @Nullable
        String callId() {
            Cursor session = head.header("session");
            return session != null ? session.text().split(";", -1)[0] : text("call-id", "i");
        }

        /** SIP has a short name for some headers. */
        @Nullable
        String text(String name, String other) {
            Cursor value = head.header(name);
            value = value == null ? head.header(other) : value;
            return value == null ? null : value.text();
        }
    }

    private Signalling(Head head, Consumer<Message> reader) {
        this.head = head;
        this.reader = reader;
    }

    static Decoder overBoth(Rows rows, Consumer<Message> reader, String... versions) {
        Head head = new Head(versions);
        return new BothTransports(
                new TcpDecoder(rows, 0, connection -> new SignallingSession(connection, head, reader)),
                new Signalling(head, reader));
    }

    @Override
    public void accept(Packet packet) {
        Cursor in = packet.payload();
        if (head.read(in, 0) == Head.Outcome.READ) {
            reader.accept(new Message(packet, false, packet.nanos(), head, Media.described(in), null, List.of()));
        }
    }

    private static void report(Rows rows, Message message) {
        Head head = message.head;
        rows.begin(message.packet, message.reversed, message.nanos);
        Cursor sequence = head.header("cseq");
        if (head.status() == 0) {
            rows.set(METHOD, head.method()).set(URI, head.uri());
        } else {
            int space = sequence == null ? -1 : sequence.indexOf(' ');
            rows.set(STATUS, head.status())
                    .set(
                            METHOD,
                            sequence == null || space < 0
                                    ? message.asked
                                    : sequence.text().substring(space).strip());
        }
        rows.setIfKnown(SEQUENCE, Head.number(sequence))
                .set(CALL, message.callId())
                .set(CALLER, addressIn(message.text("from", "f")))
                .set(CALLEE, addressIn(message.text("to", "t")))
                .set(AGENT, message.text("user-agent", "server"))
                .set(TRANSPORT, head.header("transport"));
        if (!message.media.isEmpty()) {
            Media first = message.media.getFirst();
            rows.set(MEDIA, message.media.stream().map(Media::kind).collect(joining(",")))
                    .set(MEDIA_IP, first.address())
                    .set(MEDIA_PORT, first.port())
                    .set(
                            CODEC,
                            first.types().isEmpty()
                                    ? null
                                    : first.codec(first.types().getFirst()));
        }
        rows.end();
    }

    /** Without a display name and a tag. */
    private static @Nullable String addressIn(@Nullable String value) {
        int open = value == null ? -1 : value.lastIndexOf('<');
        return value == null ? null : value.substring(open + 1).split(open < 0 ? ";" : ">", -1)[0];
    }
}
