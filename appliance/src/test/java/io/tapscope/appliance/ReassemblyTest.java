package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.Settings;
import io.tapscope.traffic.Dialogue;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.ServiceTrace;
import io.tapscope.traffic.Talk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the network cuts, orders, repeats and wraps the packets of a conversation changes no layer-7 row. */
class ReassemblyTest {
    private static final long MICROSECOND = 1000;
    private static final Map<String, String> QUERIES = Map.of(
            "DNS", "SELECT srcPort, id, qname, rcode, answers, length FROM DNS",
            "HTTP", "SELECT srcPort, method, uri, host, status, request_bytes, response_bytes FROM HTTP",
            "TLS", "SELECT srcPort, sni, ja4, version FROM TLS",
            "QUIC", "SELECT srcPort, sni, ja4, version FROM QUIC",
            "SIP", "SELECT srcPort, method, status, call_id, media_port FROM SIP",
            "RTSP", "SELECT srcPort, cseq, status, uri, transport, codec FROM RTSP",
            "TCPStream", "SELECT srcPort, destPort, offset, missing, hex(data) FROM TCPStream",
            "NetFlow", "SELECT exporter, srcIP, bytes FROM NetFlow",
            "SFlow", "SELECT agent, srcIP, speed FROM SFlow");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void segmentsMayBeCutOverlappedShuffledAndRepeated(boolean withHandshake) throws IOException {
        Random random = new Random(1);
        List<Frame> tidy = new ArrayList<>();
        List<Frame> messy = new ArrayList<>();
        int port = 10_000;
        for (int round = 0; round < 100; round++) {
            for (Talk talk : Talk.all().stream().filter(Talk::overTcp).toList()) {
                tidy.addAll(talk.packets(++port));
                // In every other round, the sequence numbers wrap.
                int sequence = round % 2 == 0 ? -random.nextInt(300) : random.nextInt();
                messy.addAll(disordered(
                        talk,
                        new Dialogue(Talk.CLIENT, port, Talk.SERVER, talk.port(), sequence),
                        withHandshake,
                        random));
            }
        }
        assertSameRows(tidy, messy, "DNS", "HTTP", "TLS", "SIP", "RTSP", "TCPStream");
    }

    @Test
    void packetsMayBeFragmentedInsideAndOutsideTunnels() throws IOException {
        Random random = new Random(2);
        List<UnaryOperator<Frame>> tunnels = List.of(
                packet -> packet.ethernet().vxlan(5).ip("10.0.0.1", "10.0.0.2"),
                packet -> packet.gtp(6).ip("2001:db8::1", "2001:db8::2"),
                packet -> packet.gre(7).ip("10.0.0.1", "10.0.0.2"),
                packet -> packet);
        List<Frame> tidy = new ArrayList<>();
        List<Frame> messy = new ArrayList<>();
        int port = 10_000;
        for (int round = 0; round < 3 * tunnels.size(); round++) {
            UnaryOperator<Frame> tunnel = tunnels.get(round % tunnels.size());
            for (Talk talk : Talk.all()) {
                for (Frame packet : talk.packets(++port)) {
                    tidy.add(packet);
                    for (Frame inner : round % 3 == 0 ? List.of(packet) : fragmented(packet, tidy.size(), random)) {
                        Frame outer = tunnel.apply(inner);
                        messy.addAll(
                                round % 3 == 1 || outer == inner
                                        ? List.of(outer)
                                        : fragmented(outer, messy.size(), random));
                    }
                }
            }
        }
        assertSameRows(tidy, messy, QUERIES.keySet().toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1, 10.0.0.2", "2001:db8::1, 2001:db8::2"})
    void defragGivesEachDatagramOnce(String source, String destination) throws IOException {
        Random random = new Random(3);
        List<Frame> whole = new ArrayList<>();
        List<Frame> parts = new ArrayList<>();
        for (int port = 1; port <= 300; port++) {
            byte[] data = new byte[random.nextInt(30, port % 50 == 0 ? 65_000 : 3000)];
            random.nextBytes(data);
            whole.add(Frame.payload(data).udp(port, 9).ip(source, destination));
            parts.addAll(fragmented(whole.getLast(), port, random));
        }
        Collections.shuffle(parts, random);
        String columns = "SELECT srcIP, srcPort, total_length, udp_length, string_hash_long(UDP_data) FROM ";
        assertThat(Replay.of(columns + "defrag(UDP)", Replay.capture(directory.resolve("parts"), MICROSECOND, parts))
                        .lines())
                .hasSize(300)
                .containsExactlyInAnyOrderElementsOf(
                        Replay.of(columns + "UDP", Replay.capture(directory.resolve("whole"), MICROSECOND, whole))
                                .lines());
    }

    @Test
    void aPatternIsFoundAcrossBlocks() throws IOException {
        Dialogue dialogue = new Dialogue(Talk.CLIENT, 1000, Talk.SERVER, 80, 0);
        List<Frame> packets = new ArrayList<>(dialogue.open());
        packets.addAll(dialogue.send(
                Dialogue.CLIENT, (".".repeat(65_533) + "secret" + ".".repeat(70_000)).getBytes(UTF_8), 1460));
        assertThat(Replay.of(
                                "SELECT offset FROM TCPStream WHERE regexp_matches(before || data, 'sec+ret')",
                                Replay.capture(directory.resolve("long"), MICROSECOND, packets))
                        .lines())
                .containsExactly("65536");
    }

    @Test
    void theRowsAreThoseThatWereSentWhateverTheThreadsAndConditions() throws IOException {
        Path web = directory.resolve("web.pcap");
        Path dns = directory.resolve("dns.pcap");
        ServiceTrace visits = ServiceTrace.web(web, 20_000, 4);
        assertCounts("SELECT host, status, count(*) FROM HTTP GROUP BY 1, 2", web, visits.hostStatuses());
        assertCounts("SELECT sni, count(*) FROM TLS GROUP BY 1", web, visits.serverNames());
        assertCounts(
                "SELECT qname, count(*) FROM DNS WHERE NOT qr GROUP BY 1",
                dns,
                ServiceTrace.dns(dns, 20_000, 5, 5).queryNames());
        for (String stream :
                List.of("HTTP", "TLS", "Flows", "DNS", "(SELECT time, srcIP, srcPort, destPort, qname FROM DNS)")) {
            List<List<String>> all = Replay.of(
                            Settings.defaults().withThreads(1), "SELECT srcPort, destPort, * FROM " + stream, web, dns)
                    .rows();
            Settings divided = Settings.defaults().withThreads(4).withChunkBytes(64 << 10);
            assertThat(Replay.of(divided, "SELECT srcPort, destPort, * FROM " + stream, web, dns)
                            .rows())
                    .isEqualTo(all);
            assertThat(Replay.of(
                                    divided,
                                    "SELECT srcPort, destPort, * FROM " + stream
                                            + " WHERE srcPort % 3 = 2 AND destPort <> 81",
                                    web,
                                    dns)
                            .rows())
                    .isNotEmpty()
                    .isEqualTo(all.stream()
                            .filter(row -> Integer.parseInt(row.getFirst()) % 3 == 2)
                            .toList());
        }
    }

    @Test
    void aConditionOnAddressesAndPortsIsTestedOnTheCaptureThreads() throws IOException {
        Path talks = directory.resolve("talks.pcap");
        Talk.writeAll(talks);
        assertThat(Invocation.of("explain", "-e", "SELECT sni FROM TLS WHERE destPort = 8443")
                        .rows())
                .containsPattern("(?s)low-level((?!high-level).)*destPort = 8443\\) OR \\(srcPort = 8443");
        assertThat(Invocation.of("explain", "-e", "SELECT qname, count(*) FROM DNS GROUP BY 1")
                        .rows())
                .containsPattern("(?s)low-level((?!high-level).)*decodes +DNS");
        assertThat(Replay.of("SELECT sni FROM TLS WHERE destPort = 8443", talks)
                        .summary()
                        .totals()
                        .rowsOut)
                .isZero();
    }

    private static List<Frame> disordered(Talk talk, Dialogue dialogue, boolean withHandshake, Random random) {
        List<Frame> opening = new ArrayList<>(dialogue.open());
        Collections.shuffle(opening, random);
        List<Frame> packets = new ArrayList<>();
        for (Talk.Turn turn : talk.turns()) {
            int length = turn.bytes().length;
            int sent = packets.size();
            int most = 1 + random.nextInt(random.nextBoolean() ? 20 : 2000);
            for (int from = 0, to; from < length; from = to) {
                to = Math.min(length, from + 1 + random.nextInt(most));
                int start = Math.max(0, from - (random.nextInt(4) == 0 ? random.nextInt(50) : 0));
                Frame segment = dialogue.segment(turn.side(), start, Arrays.copyOfRange(turn.bytes(), start, to));
                packets.addAll(Collections.nCopies(random.nextInt(5) == 0 ? 2 : 1, segment));
            }
            dialogue.pass(turn.side(), length);
            Collections.shuffle(packets.subList(sent, packets.size()), random);
        }
        packets.addAll(dialogue.close());
        if (random.nextBoolean()) {
            Collections.shuffle(packets, random);
        }
        packets.addAll(0, withHandshake ? opening : List.of());
        return packets;
    }

    private static List<Frame> fragmented(Frame packet, int id, Random random) {
        List<Frame> parts =
                new ArrayList<>(packet.fragments(id & 0xffff, 8 * (1 + random.nextInt(1 + packet.length() / 16))));
        Collections.shuffle(parts, random);
        parts.addAll(0, parts.size() > 1 ? List.of(parts.getFirst()) : List.of());
        return parts;
    }

    private void assertSameRows(List<Frame> tidy, List<Frame> messy, String... streams) throws IOException {
        Path expected = Replay.capture(directory.resolve("tidy.pcap"), MICROSECOND, tidy);
        Path actual = Replay.capture(directory.resolve("messy.pcap"), MICROSECOND, messy);
        for (String stream : streams) {
            assertThat(Replay.of(QUERIES.get(stream), actual).lines())
                    .as(stream)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            Replay.of(QUERIES.get(stream), expected).lines());
        }
    }

    private static void assertCounts(String gsql, Path capture, Map<String, Long> expected) throws IOException {
        assertThat(Replay.of(gsql, capture).lines())
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(count -> count.getKey() + "," + count.getValue())
                        .toList());
    }
}
