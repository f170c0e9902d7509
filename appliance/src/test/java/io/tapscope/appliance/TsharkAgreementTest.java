package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Packet by packet, the outer and inner headers are those that tshark finds. */
class TsharkAgreementTest {
    private static final String HEADERS =
            "@srcIP, @destIP, @ttl, @total_length, @srcPort, @destPort, @sequence_number, @flags,"
                    + " if(@protocol = 6, @data_length, NULL)";
    private static final String QUERY = "SELECT timestamp, len, caplen, " + HEADERS.replace("@", "") + ", "
            + HEADERS.replace("@", "inner_") + ", srcMAC, vlan, mpls_label FROM Packets";
    private static final BigDecimal LATEST = BigDecimal.valueOf(Long.MAX_VALUE - 1);
    private static final String V4 = "data:hello tcp:1000,2000,24,7 ip:10.0.0.1,10.0.0.2";
    private static final String V6 = "data:hello udp:1000,2000 ip:2001:db8::1,2001:db8::2";
    private static final String OUTER = " ip:192.0.2.1,192.0.2.2 eth";
    private static final String SNAP = " hex:aaaa030000000800";
    private static final String STATIONS = "0000020000000001020000000002020000000003" + "0000";

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> publicCaptures() throws IOException {
        Prerequisites.tool("tshark");
        return Prerequisites.everyPublicCapture().stream()
                .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> assertAgrees(file)));
    }

    static Stream<Object[]> generated() {
        return Stream.of(
                new Object[] {
                    1,
                    List.of(
                            V4 + " vlan:5 vlan:6 eth",
                            V6 + " mpls:16 mpls:17 eth",
                            V4 + " pppoe vlan:3 eth",
                            V6 + " pppoe eth",
                            V4 + SNAP + " as:53 eth",
                            V4 + " patch:2,0000 eth",
                            V4 + " patch:6,0010 eth",
                            "udp:1,2 hex:01830b040a0000030a000004 ip:10.0.0.1,10.0.0.2 patch:0,48 eth",
                            "udp:1,2 hex:890b0c0a0000030a00000400 ip:10.0.0.1,10.0.0.2 patch:0,48 eth",
                            "udp:1,2 ext:60 ext:44 ext:0 ip:::1,::2 eth",
                            "udp:1,2 ext:44 patch:2,0008 ip:::1,::2 eth",
                            V6 + " gre:9" + OUTER,
                            V4 + " eth gre:9" + OUTER,
                            V4 + " mpls:5 gre:9" + OUTER,
                            V6 + OUTER,
                            V4 + " ip:::1,::2 eth",
                            V4 + " eth vxlan:7" + OUTER,
                            V6 + " eth geneve:7" + OUTER,
                            V4 + " geneve:7" + OUTER,
                            V4 + " gtp:8" + OUTER,
                            V4 + " hex:34ff0035000000080000008501100100 udp:2152,2152" + OUTER,
                            V4 + " eth hex:000088be as:47" + OUTER,
                            V4 + " eth hex:100088be000000011000000500000000 as:47" + OUTER,
                            V4 + " eth hex:100022eb00000001200000050000000000000000 as:47" + OUTER,
                            V6 + " gtp:8 ip:10.9.9.1,10.9.9.2 eth vxlan:7" + OUTER)
                },
                new Object[] {0, List.of(V4 + " hex:02000000", V6 + " hex:1c000000")},
                new Object[] {108, List.of(V4 + " hex:00000002", V6 + " hex:00000018")},
                new Object[] {101, List.of(V4, V6)},
                new Object[] {9, List.of(V4 + " hex:ff030021", V6 + " hex:0057", V4 + " hex:21")},
                new Object[] {104, List.of(V4 + " hex:0f000800")},
                new Object[] {113, List.of(V4 + " hex:00040001000602000000000100000800")},
                new Object[] {276, List.of(V6 + " hex:86dd000000000002000100060200000000010000")},
                new Object[] {
                    105,
                    List.of(V4 + SNAP + " hex:0801" + STATIONS, V4 + SNAP + " hex:8803" + STATIONS + "0200000000040000")
                },
                new Object[] {
                    127, List.of(V4 + SNAP + " hex:8802" + STATIONS + "00000000 hex:0000110003000000000000000000000020")
                });
    }

    @ParameterizedTest
    @MethodSource("generated")
    void generatedFrames(int linkType, List<String> packets) throws Exception {
        Prerequisites.tool("tshark");
        Path file = PacketLines.write(
                directory.resolve("frames.pcap"), linkType, packets.stream().collect(joining("\n1 ", "1 ", "")));
        assertAgrees(file);
        assertThat(Invocation.of("run", "-r", file, "-e", "SELECT count(*) AS n FROM IP")
                        .rows())
                .isEqualTo("n\n" + packets.size() + "\n");
    }

    private static void assertAgrees(Path capture) throws Exception {
        List<List<String>> expected = new ArrayList<>();
        String nanos = "0";
        for (Tshark.Packet packet : Tshark.read(capture)) {
            String time = packet.get("frame.time_epoch", 0);
            nanos = time.isEmpty()
                    ? nanos
                    : new BigDecimal(time).movePointRight(9).min(LATEST).toPlainString();
            expected.add(row(packet, nanos));
        }
        expected.sort(Comparator.comparing(row -> Long.valueOf(row.getFirst())));
        assertThat(Invocation.of("run", "-r", capture, "-e", QUERY)
                        .rows()
                        .lines()
                        .skip(1))
                .as(capture.toString())
                .isNotEmpty()
                .containsExactlyElementsOf(
                        expected.stream().map(row -> String.join(",", row)).toList());
    }

    private static List<String> row(Tshark.Packet packet, String nanos) {
        // What ICMP quotes and what sFlow samples is payload.
        List<String> protocols = packet.protocols().stream()
                .takeWhile(name -> !name.matches("icmp(v6)?|sflow"))
                .toList();
        int[] ip = IntStream.range(0, protocols.size())
                .filter(layer -> protocols.get(layer).matches("ip|ipv6"))
                .toArray();
        List<String> link = ip.length == 0 ? protocols : protocols.subList(0, ip[0]);
        List<String> row = new ArrayList<>(List.of(nanos, packet.get("frame.len", 0), packet.get("frame.cap_len", 0)));
        row.addAll(headers(packet, ip.length > 0 ? ip[0] : -1));
        row.addAll(headers(packet, ip.length > 1 ? ip[ip.length - 1] : -1));
        row.add(
                link.contains("eth")
                        ? packet.get("eth.src", 0)
                        : packet.get("wlan.sa", 0) + packet.get("sll.src.eth", 0));
        row.add(
                link.contains("ieee8021ad")
                        ? packet.get("ieee8021ad.id", 0)
                        : link.contains("vlan") ? packet.get("vlan.id", 0) : "");
        row.add(link.contains("mpls") ? packet.get("mpls.label", 0) : "");
        return row;
    }

    private static List<String> headers(Tshark.Packet packet, int ip) {
        List<String> cells = new ArrayList<>();
        if (ip >= 0) {
            List<String> protocols = packet.protocols();
            boolean v4 = protocols.get(ip).equals("ip");
            cells.addAll(List.of(packet.at(ip, "src"), packet.at(ip, "dst"), packet.at(ip, v4 ? "ttl" : "hlim")));
            cells.add(v4 ? packet.at(ip, "len") : Long.toString(40 + Long.parseLong(packet.at(ip, "plen"))));
            int next = ip + 1;
            while (next < protocols.size() && protocols.get(next).matches("ipv6\\..*|ah")) {
                next++;
            }
            String transport = next < protocols.size() ? protocols.get(next) : "";
            if (transport.matches("tcp|udp|sctp")) {
                cells.addAll(List.of(packet.at(next, "srcport"), packet.at(next, "dstport")));
            }
            if (transport.equals("tcp")) {
                cells.addAll(List.of(
                        packet.at(next, "seq_raw"),
                        Long.toString(Long.decode(packet.at(next, "flags")) & 0xff),
                        packet.at(next, "len")));
            }
        }
        cells.addAll(Collections.nCopies(9 - cells.size(), ""));
        return cells;
    }
}
