package io.tapscope.traffic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a client and a server say in one conversation of a protocol.
 *
 * @param stream the stream that gives rows for it
 */
public record Talk(String stream, boolean overTcp, int port, List<Turn> turns) {
    public static final String CLIENT = "192.0.2.1";
    public static final String SERVER = "192.0.2.2";
    public static final int MEDIA_PORT = 30_000;

    /** The side is one of a {@link Dialogue}'s. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Turn(int side, byte[] bytes) {}

    /** Arguments: the file to write. */
    public static void main(String[] args) throws IOException {
        writeAll(Path.of(args[0]));
    }

    /** One or more for each protocol. */
    public static List<Talk> all() {
        byte[] hello = Messages.clientHello("www.example.com", 1500);
        List<Talk> talks = new ArrayList<>(List.of(
                new Talk(
                        "DNS",
                        false,
                        53,
                        inTurn(
                                Messages.dnsQuery(7, "Www.Example.com", 1),
                                Messages.dnsReply(7, "Www.Example.com", 1, 0, "192.0.2.7", "2001:db8::7"))),
                new Talk(
                        "DNS",
                        true,
                        53,
                        inTurn(
                                Messages.dnsOverTcp(Messages.dnsQuery(8, "none.example", 28)),
                                Messages.dnsOverTcp(Messages.dnsReply(8, "none.example", 28, 3)))),
                new Talk("HTTP", true, 80, http()),
                new Talk(
                        "TLS",
                        true,
                        443,
                        inTurn(
                                Messages.tlsRecords(22, hello, 1000),
                                Messages.tlsRecords(22, Messages.serverHello(0x0304), 1000),
                                Messages.tlsRecords(23, new byte[100], 1000))),
                new Talk("SIP", true, 5060, call("over-tcp", 20_000)),
                new Talk("SIP", false, 5060, call("over-udp", MEDIA_PORT)),
                new Talk(
                        "RTP",
                        false,
                        MEDIA_PORT,
                        oneWay(IntStream.of(1, 2, 3, 5, 6)
                                .mapToObj(Messages::rtp)
                                .toArray(byte[][]::new))),
                new Talk("RTSP", true, 554, rtsp()),
                new Talk(
                        "NetFlow",
                        false,
                        2055,
                        oneWay(
                                Management.netFlow5("10.0.0.5", 2, 200, 10),
                                Management.template(9, false),
                                Management.record(9, "10.0.0.9", 3, 300))),
                new Talk(
                        "NetFlow",
                        false,
                        4739,
                        oneWay(Management.template(10, true), Management.record(10, "10.0.0.10", 400, 4))),
                new Talk("SFlow", false, 6343, oneWay(Management.sFlow("10.0.0.6", 512))),
                new Talk("SNMP", false, 161, oneWay(Management.snmp("public", "core-1"))),
                new Talk("DHCP", false, 68, oneWay(Management.dhcpOffer(CLIENT, SERVER)))));
        for (long version : new long[] {1, QuicPackets.VERSION_2, QuicPackets.DRAFT_29}) {
            QuicPackets client = new QuicPackets(version, true);
            byte[] answer = Messages.serverHello(0x0304);
            talks.add(new Talk(
                    "QUIC",
                    false,
                    443,
                    List.of(
                            new Turn(Dialogue.CLIENT, client.initial(hello, 0, 900)),
                            new Turn(Dialogue.CLIENT, client.initial(hello, 900, hello.length)),
                            new Turn(
                                    Dialogue.SERVER,
                                    new QuicPackets(version, false).initial(answer, 0, answer.length)))));
        }
        return talks;
    }

    /** One after another, with 23 ms between packets. */
    public static void writeAll(Path file) throws IOException {
        long nanos = Trace.START_SECONDS * 1_000_000_000;
        int port = 40_000;
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (Talk talk : all()) {
                for (Frame packet : talk.packets(port++)) {
                    out.write(nanos, packet.ethernet());
                    nanos += 23_000_000;
                }
            }
        }
    }

    /** Its IP packets, from this port of the client. */
    public List<Frame> packets(int clientPort) {
        Dialogue dialogue = new Dialogue(CLIENT, clientPort, SERVER, port, 1000);
        List<Frame> packets = new ArrayList<>(overTcp ? dialogue.open() : List.of());
        for (Turn turn : turns) {
            Frame data = Frame.payload(turn.bytes);
            packets.addAll(
                    overTcp
                            ? dialogue.send(turn.side, turn.bytes, 1400)
                            : List.of(
                                    turn.side == Dialogue.CLIENT
                                            ? data.udp(clientPort, port).ip(CLIENT, SERVER)
                                            : data.udp(port, clientPort).ip(SERVER, CLIENT)));
        }
        packets.addAll(overTcp ? dialogue.close() : List.of());
        return packets;
    }

    private static List<Turn> http() {
        return inTurn(
                Messages.httpRequest("GET", "www.example.com", "/a?b=c"),
                Messages.httpResponse(200, new byte[5000], true),
                head("POST /form HTTP/1.1", "Host: forms.example.com", "Expect: 100-continue", "Content-Length: 5"),
                head("HTTP/1.1 100 Continue"),
                text("hello"),
                Messages.httpResponse(404, text("HTTP/1.1 500 in a body\r\n\r\n"), false));
    }

    private static List<Turn> call(String id, int port) {
        return inTurn(
                Messages.sip("INVITE sip:lobby@example.com SIP/2.0", id, CLIENT, port + 2),
                Messages.sip("SIP/2.0 200 OK", id, SERVER, port));
    }

    private static List<Turn> rtsp() {
        String body = Messages.description(SERVER, 0);
        String transport = "Transport: RTP/AVP;unicast;client_port=8000-8001";
        byte[] described =
                head("RTSP/1.0 200 OK", "CSeq: 1", "Content-Type: application/sdp", "Content-Length: " + body.length());
        return inTurn(
                head("DESCRIBE rtsp://example.com/door RTSP/1.0", "CSeq: 1"),
                new Wire().bytes(described).text(body).toBytes(),
                head("SETUP rtsp://example.com/door/1 RTSP/1.0", "CSeq: 2", transport),
                head("RTSP/1.0 200 OK", "CSeq: 2", "Session: 12345;timeout=60", transport + ";server_port=9000-9001"));
    }

    private static byte[] head(String... lines) {
        return text(String.join("\r\n", lines) + "\r\n\r\n");
    }

    private static List<Turn> inTurn(byte[]... messages) {
        return IntStream.range(0, messages.length)
                .mapToObj(i -> new Turn(i % 2, messages[i]))
                .toList();
    }

    private static List<Turn> oneWay(byte[]... messages) {
        return Stream.of(messages)
                .map(message -> new Turn(Dialogue.CLIENT, message))
                .toList();
    }

    private static byte[] text(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
