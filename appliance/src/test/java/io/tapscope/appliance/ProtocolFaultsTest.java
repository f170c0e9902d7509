package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Dialogue;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Management;
import io.tapscope.traffic.Messages;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Situations in which other monitors have failed their users. */
class ProtocolFaultsTest {
    private static final long MILLISECOND = 1_000_000;

    @TempDir
    Path directory;

    @Test
    void taggedQueriesPairWithUntaggedRepliesUnlessTheQuerySaysOtherwise() throws IOException {
        Path plain = capture("dns-udp-compression-mdns.pcap");
        Path tagged = directory.resolve("tagged.pcap");
        try (var out = new PcapWriter(tagged, PcapWriter.ETHERNET)) {
            for (List<String> row : Replay.of(
                            "SELECT timestamp, srcIP, destIP, srcPort, destPort, hex(UDP_data) FROM UDP", plain)
                    .rows()) {
                Frame packet = Frame.payload(HexFormat.of().parseHex(row.get(5)))
                        .udp(Integer.parseInt(row.get(3)), Integer.parseInt(row.get(4)))
                        .ip(row.get(1), row.get(2));
                out.write(Long.parseLong(row.get(0)), (row.get(4).equals("53") ? packet.vlan(7) : packet).ethernet());
            }
        }
        String pairs = "SELECT count(latency), round(avg(latency) / 1e6, 1) FROM ";
        assertThat(Replay.of(pairs + "DNS", tagged).lines()).containsExactly("212,78.8");
        assertThat(Replay.of(pairs + "DNS(Packets, vlan)", tagged).lines()).containsExactly("0,");
        assertThat(Invocation.of("run", "-r", tagged, "dns-latency").rows())
                .isEqualTo(Invocation.of("run", "-r", plain, "dns-latency").rows());

        Path copies = capture("vlan-same-flow-on-three-tags.pcap");
        assertThat(Replay.of("SELECT packets, retransmissions FROM Flows(IP, vlan)", copies)
                        .lines())
                .containsExactly("14,0", "14,0", "14,0");
        assertThat(Replay.of("SELECT count(*) FROM HTTP(Packets, vlan)", copies).lines())
                .containsExactly("3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Flows", "HTTP", "TLS", "TCPStream", "DNS", "defrag(UDP)"})
    void stateLevelsOffWhenNothingEverFinishes(String stream) throws IOException {
        long[] peaks = new long[2];
        for (int i = 0; i < 2; i++) {
            Replay replay = Replay.piped(
                    "SELECT time/60, count(*) FROM " + stream + " GROUP BY 1",
                    unfinished(i == 0 ? 30_000 : 120_000, 4 * MILLISECOND));
            assertThat(replay.summary().missesPackets()).isFalse();
            peaks[i] = replay.summary().peakStateBytes();
        }
        assertThat(peaks[1]).isLessThan(peaks[0] * 5 / 4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Flows",
                "HTTP",
                "DNS",
                "defrag(UDP)",
                "(SELECT uri FROM HTTP UNION ALL SELECT sni FROM TLS UNION ALL SELECT uri FROM SIP)"
            })
    void aFloodCostsTheOldestStateAndIsCounted(String stream) throws IOException {
        Path stats = directory.resolve("stats.json");
        Invocation run = Invocation.of(
                "run",
                "-r",
                unfinished(200_000, MILLISECOND / 10),
                "--memory",
                "32m",
                "--stats",
                stats,
                "-e",
                "SELECT count(*) AS n FROM " + stream);
        assertThat(run.status()).as(run.err()).isEqualTo(3);
        assertThat(run.out()).isEqualTo("n\n" + (stream.equals("Flows") ? 200_000 : 0) + "\n");
        assertThat(Files.readString(stats)).containsPattern("\"given_up\" ?: ?[1-9]");
    }

    @Test
    void aMalformedMessageIsCountedByItsReasonAndCostsNoOther() throws IOException {
        byte[] good = Messages.dnsQuery(1, "example.com", 1);
        Replay replay = Replay.of(
                "SELECT qname FROM DNS",
                Replay.capture(
                        directory.resolve("bad.pcap"),
                        MILLISECOND,
                        Stream.of(
                                        Frame.payload(good).patch(12, "c00c"),
                                        Frame.payload(5),
                                        Frame.payload(good),
                                        Frame.payload(Arrays.copyOf(good, 15)))
                                .map(message -> message.udp(1000, 53).ip(Talk.CLIENT, Talk.SERVER))
                                .toList()));
        assertThat(replay.lines()).containsExactly("example.com");
        assertThat(replay.summary().totals().malformed())
                .isEqualTo(Map.of("DNS: a name points in a circle", 1L, "DNS: cut short", 2L));
    }

    @ParameterizedTest
    @CsvSource({
        "mixed-phone-tls-dns.pcap, TLS",
        "mixed-phone-tls-dns.pcap, Flows",
        "sll-http-dns-arp.pcap, HTTP",
        "sll-http-dns-arp.pcap, DNS",
        "ipv4-fragments-udp.pcap, defrag(UDP)"
    })
    void rotatedFilesGiveTheRowsOfTheWhole(String name, String stream) throws Exception {
        Prerequisites.tool("editcap");
        assertThat(new ProcessBuilder(
                                "editcap",
                                "-F",
                                "pcap",
                                "-c",
                                "50",
                                capture(name).toString(),
                                directory.resolve("part.pcap").toString())
                        .start()
                        .waitFor())
                .isZero();
        assertThat(directory.toFile().list()).hasSizeGreaterThan(1);
        assertThat(Replay.of("SELECT * FROM " + stream, directory).rows())
                .isNotEmpty()
                .isEqualTo(Replay.of("SELECT * FROM " + stream, capture(name)).rows());
    }

    @Test
    void aTemplateServesTheRecordsOfAnotherFile() throws IOException {
        Path records = capture("netflow-v9-part2-data.pcap");
        assertThat(Replay.of("SELECT count(*) > 0 FROM NetFlow", capture("netflow-v9-part1-template.pcap"), records)
                        .lines())
                .containsExactly("true");
        assertThat(Replay.of("SELECT * FROM NetFlow", records)
                        .summary()
                        .totals()
                        .malformed())
                .containsOnlyKeys("NetFlow: no template");
    }

    @Test
    void eachExporterHasItsOwnTemplatesAndRecordsWaitForThem() throws IOException {
        BiFunction<String, byte[], Frame> from =
                (exporter, message) -> Frame.payload(message).udp(1000, 2055).ip(exporter, Talk.SERVER);
        Path exports = Replay.capture(
                directory.resolve("exports.pcap"),
                MILLISECOND,
                List.of(
                        from.apply("10.0.0.1", Management.template(9, false)),
                        from.apply("10.0.0.2", Management.record(9, "10.9.0.2", 200, 2)),
                        from.apply("10.0.0.2", Management.template(9, true)),
                        from.apply("10.0.0.1", Management.record(9, "10.9.0.1", 1, 100))));
        assertThat(Replay.of("SELECT exporter, srcIP, packets, bytes FROM NetFlow", exports)
                        .lines())
                .containsExactly("10.0.0.2,10.9.0.2,2,200", "10.0.0.1,10.9.0.1,1,100");
    }

    @Test
    void aRecordWithFieldsOfBothFamiliesHasTheAddressThatIsSet() throws IOException {
        Wire sets = new Wire().u16(2, 16, 256, 2, 8, 4, 27, 16).u16(256, 44);
        sets.address("10.0.0.4").address("::").address("0.0.0.0").address("2001:db8::6");
        byte[] export =
                new Wire().u16(10, 76).u32(0, 1, 1).bytes(sets.toBytes()).toBytes();
        assertThat(rows("SELECT srcIP FROM NetFlow", List.of(datagram(export, 1000, 4739))))
                .containsExactly("10.0.0.4", "2001:db8::6");
    }

    @Test
    void aDnsIdThatIsUsedAgainPairsWithItsLastQuestion() throws IOException {
        Frame old = datagram(Messages.dnsQuery(1, "old.example", 1), 1000, 53);
        Frame fresh = datagram(Messages.dnsQuery(1, "new.example", 1), 1000, 53);
        Frame reply = Frame.payload(Messages.dnsReply(1, "new.example", 1, 3))
                .udp(53, 1000)
                .ip(Talk.SERVER, Talk.CLIENT);
        assertThat(rows("SELECT latency FROM DNS WHERE qr", List.of(old, old, fresh, fresh, reply)))
                .containsExactly("2000000");
    }

    @Test
    void aSynThatIsRefusedAndThenAcceptedIsOneLiveFlow() throws IOException {
        Dialogue dialogue = new Dialogue(Talk.CLIENT, 1000, Talk.SERVER, 80, -5000);
        List<Frame> packets = new ArrayList<>(dialogue.open());
        Frame refusal =
                Frame.payload(0).tcp(80, 1000, Frame.RST | Frame.ACK, 0, -4999).ip(Talk.SERVER, Talk.CLIENT);
        packets.addAll(0, List.of(packets.getFirst(), refusal));
        packets.addAll(dialogue.send(Dialogue.SERVER, new byte[10], 5));
        assertThat(rows("SELECT packets, retransmissions, ending FROM Flows", packets))
                .containsExactly("7,1,open");
    }

    @Test
    void aClientHelloInPiecesIsRead() throws IOException {
        assertThat(Replay.of("SELECT sni FROM QUIC", capture("quic-initial-split-clienthello.pcap"))
                        .lines())
                .containsExactly("googleads.g.doubleclick.net");
        assertThat(Replay.of("SELECT sni FROM TLS", capture("tls-clienthello-split.pcap"))
                        .lines())
                .containsExactly("clients2.google.com");
    }

    @Test
    void aMirroredFeedShowsBothItsTunnelAndWhatIsInIt() throws IOException {
        Path mirrored = capture("erspan2-vlan-arp-stp.pcap");
        assertThat(Replay.of(
                                "SELECT srcIP, protocol, tunnel, count(*),"
                                        + " count(inner_arp_srcIP) FROM IP GROUP BY 1, 2, 3",
                                mirrored)
                        .lines())
                .containsExactly("192.168.1.172,47,erspan,108,10");
        Path overlay = capture("vxlan-http.pcap");
        assertThat(Replay.of("SELECT tunnel_id, srcIP, destPort FROM HTTP WHERE status = 200", overlay)
                        .rows())
                .hasSize(1)
                .isEqualTo(Replay.of(
                                "SELECT tunnel_id, inner_srcIP, inner_destPort FROM"
                                        + " UDP WHERE destPort = 4789 AND inner_flags = 2",
                                overlay)
                        .rows());
    }

    private List<String> rows(String gsql, List<Frame> packets) throws IOException {
        return Replay.of(gsql, Replay.capture(directory.resolve("few.pcap"), MILLISECOND, packets))
                .lines();
    }

    private static Frame datagram(byte[] payload, int from, int to) {
        return Frame.payload(payload).udp(from, to).ip(Talk.CLIENT, Talk.SERVER);
    }

    /** So many SYNs, and as many first fragments, each from another source. */
    private Path unfinished(int count, long apartNanos) throws IOException {
        Iterable<Frame> packets = () -> IntStream.range(0, 2 * count)
                .mapToObj(i -> {
                    byte[] source = ByteBuffer.allocate(4).putInt(10 << 24 | i).array();
                    byte[] server = {(byte) 192, 0, 2, 1};
                    return i % 2 == 0
                            ? Frame.payload(0).tcp(1000, 53, Frame.SYN, i, 0).ip(source, server, 64)
                            : Frame.payload(64)
                                    .udp(1000, 53)
                                    .ip(source, server, 64)
                                    .fragments(1, 40)
                                    .getFirst();
                })
                .iterator();
        return Replay.capture(directory.resolve("unfinished.pcap"), apartNanos / 2, packets);
    }

    private static Path capture(String name) {
        return Prerequisites.publicCaptures().resolve(name);
    }
}
