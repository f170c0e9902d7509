package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Talk;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each layer-7 column has the values that tshark finds, as often as it does and between the same ports. */
class ProtocolAgreementTest {
    /** A stream, tshark's protocols for it, and then pairs of its fields and our expressions. */
    private static final List<String> COMPARISONS = List.of(
            "DNS dns; dns.id id; dns.flags.response int(qr); dns.flags.opcode opcode;"
                    + " dns.flags.truncated int(tc); dns.qry.name qname; dns.qry.type qtype;"
                    + " dns.flags.rcode rcode % 16; dns.count.answers answer_count;"
                    + " dns.rr.udp_payload_size edns_size; dns.resp.z.do int(dnssec_ok); dns.time latency",
            "MDNS mdns|llmnr; dns.flags.response int(qr); dns.count.answers answer_count",
            "HTTP http; http.request.method method; http.request.uri uri; http.host host;"
                    + " http.user_agent user_agent; http.referer referer; http.response.code status",
            "TLS tcp:.*tls; tls.handshake.extensions_server_name sni",
            "QUIC quic; tls.handshake.extensions_server_name sni",
            "SIP sip; sip.CSeq.method method; sip.Status-Code status; sip.Call-ID call_id;"
                    + " sip.CSeq.seq cseq; sip.r-uri uri; sip.from.addr caller; sip.to.addr callee;"
                    + " sdp.media.port media_port; sdp.media.media media",
            "RTSP rtsp; rtsp.method if(status IS NULL, method, NULL); rtsp.status status; rtsp.url uri;"
                    + " rtsp.transport transport",
            "NetFlow cflow; cflow.srcaddr if(family(srcIP) = 4, srcIP, NULL);"
                    + " cflow.dstaddrv6 if(family(destIP) = 6, destIP, NULL); cflow.srcport srcPort;"
                    + " cflow.dstport destPort; cflow.protocol protocol; cflow.packets packets; cflow.octets bytes;"
                    + " cflow.tcpflags flags; cflow.inputint input; cflow.srcas src_as; cflow.nexthop next_hop",
            "SFlow sflow; sflow.flow_sample.sampling_rate sampling; sflow_245.header.frame_length len;"
                    + " sflow_245.ifspeed speed; sflow_245.ifinoct in_bytes; sflow_245.ifoutoct out_bytes;"
                    + " sflow_245.ifinerr in_errors; sflow_245.ifouterr out_errors",
            "SNMP snmp; snmp.community community; snmp.msgUserName user; snmp.request_id request_id",
            "DHCP dhcp; dhcp.id xid; dhcp.ip.your your_ip; dhcp.ip.client client_ip;"
                    + " dhcp.ip.relay relay_ip; dhcp.option.dhcp_server_id server_id;"
                    + " dhcp.option.requested_ip_address requested_ip; dhcp.option.hostname hostname;"
                    + " dhcp.option.ip_address_lease_time lease; dhcp.option.vendor_class_id vendor");

    private static final String OPTIONS = "-o tcp.reassemble_out_of_order:TRUE -d udp.port==9990,cflow";

    /** What we have more, or less, for the reasons that the reference gives. */
    private static final Map<String, List<String>> OF_DEFINITION = Map.of(
            // A query is repeated after five seconds.
            "dns-udp-tcp-fragments-v4-v6.pcap", List.of("dns.time {55782:10415000=-1, 55782:5010565000=1}"),
            // The capture lacks a part of each of these two bodies.
            "gtpu-outer-fragments-http.pcap", List.of("http.response.code {2003:206=1}"),
            "raw-ip-v4-v6-http.pcap", List.of("http.response.code {36077:200=1}"),
            // HTTP/0.9.
            "mpls-vlan-untagged-mix.pcap",
                    List.of("http.request.method {50423:GET=-1}", "http.request.uri {50423:/=-1}"),
            // A response without its request.
            "pcapng-comments-sll-and-ethernet.pcapng", List.of("http.response.code {50323:200=-1}"));

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> publicCaptures() throws IOException {
        Prerequisites.tool("tshark");
        return Prerequisites.everyPublicCapture().stream().map(file -> {
            String name = file.getFileName().toString();
            return DynamicTest.dynamicTest(
                    name, () -> assertThat(differences(file)).isEqualTo(OF_DEFINITION.getOrDefault(name, List.of())));
        });
    }

    @Test
    void generatedTalks() throws Exception {
        Prerequisites.tool("tshark");
        Path capture = directory.resolve("talks.pcap");
        Talk.writeAll(capture);
        assertThat(differences(capture)).isEmpty();
    }

    @Test
    void lossAndJitterAreThoseOfItsStatistics() throws Exception {
        Prerequisites.tool("tshark");
        Path call = Prerequisites.publicCaptures().resolve("sip-rtp-call.pcap");
        Process tshark = new ProcessBuilder("tshark", "-n", "-q", "-z", "rtp,streams", "-r", call.toString()).start();
        List<String> cells = List.of(tshark.inputReader()
                .lines()
                .filter(line -> line.contains("0x"))
                .findFirst()
                .orElseThrow()
                .replaceAll(" +X *$", "")
                .strip()
                .split(" +"));
        assertThat(Replay.of("SELECT ssrc, packets, lost, round(max_jitter / 1e6, 3) FROM RTP", call)
                        .rows())
                .containsExactly(
                        List.of(Long.decode(cells.get(6)).toString(), cells.get(8), cells.get(9), cells.getLast()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp-retransmit.pcap", "mixed-phone-tls-dns.pcap", "sll-http-dns-arp.pcap"})
    void flowsHaveItsPacketsBytesAndRoundTrips(String name) throws Exception {
        Prerequisites.tool("tshark");
        Path capture = Prerequisites.publicCaptures().resolve(name);
        Map<String, long[]> connections = new HashMap<>();
        for (Tshark.Packet packet : Tshark.read(
                capture, List.of("frame.protocols", "tcp.stream", "frame.len", "tcp.analysis.initial_rtt"), OPTIONS)) {
            if (packet.protocols().contains("tcp") && !packet.protocols().contains("icmp")) {
                long[] sums = connections.computeIfAbsent(packet.get("tcp.stream", 0), _ -> new long[3]);
                sums[0]++;
                sums[1] += Long.parseLong(packet.get("frame.len", 0));
                sums[2] = Math.max(
                        sums[2],
                        new BigDecimal("0" + packet.get("tcp.analysis.initial_rtt", 0))
                                .movePointRight(9)
                                .longValue());
            }
        }
        assertThat(Replay.of(
                                "SELECT packets, bytes, coalesce(rtt, 0) FROM Flows(IP, 3600, 3600) WHERE protocol = 6",
                                capture)
                        .lines())
                .containsExactlyInAnyOrderElementsOf(connections.values().stream()
                        .map(sums -> sums[0] + "," + sums[1] + "," + sums[2])
                        .toList());
    }

    private static List<String> differences(Path capture) throws Exception {
        Stream<String> compared = COMPARISONS.stream()
                .flatMap(each -> Stream.of(each.split("; ")).skip(1))
                .map(pair -> pair.split(" ")[0]);
        List<Tshark.Packet> packets = Tshark.read(
                capture,
                Stream.concat(Stream.of("frame.protocols", "tcp.port", "udp.port"), compared)
                        .distinct()
                        .toList(),
                OPTIONS);
        List<String> differences = new ArrayList<>();
        for (String comparison : COMPARISONS) {
            List<String[]> pairs = Stream.of(comparison.split("; "))
                    .map(pair -> pair.split(" ", 2))
                    .toList();
            String stream = pairs.getFirst()[0];
            boolean hasOwnPorts = !stream.endsWith("Flow");
            List<List<String>> rows = Replay.of(
                            pairs.stream()
                                    .skip(1)
                                    .map(pair -> pair[1])
                                    .collect(
                                            Collectors.joining(", ", "SELECT srcPort + destPort, ", " FROM " + stream)),
                            capture)
                    .rows();
            for (int column = 1; column < pairs.size(); column++) {
                Map<String, Integer> surplus = new TreeMap<>();
                for (List<String> row : rows) {
                    count(surplus, hasOwnPorts ? row.getFirst() : "", row.get(column), 1);
                }
                String field = pairs.get(column)[0];
                for (Tshark.Packet packet : packets) {
                    String layers = String.join(":", packet.protocols());
                    if (layers.matches(".*:(" + pairs.getFirst()[1] + ")(:.*)?")
                            && !layers.matches(".*icmp.*:(udp|tcp).*")) {
                        packet.fields()
                                .get(field)
                                .forEach(value ->
                                        count(surplus, hasOwnPorts ? ports(packet) : "", asOurs(field, value), -1));
                    }
                }
                surplus.values().removeIf(count -> count == 0);
                differences.addAll(surplus.isEmpty() ? List.of() : List.of(field + " " + surplus));
            }
        }
        return differences;
    }

    private static void count(Map<String, Integer> surplus, String ports, String value, int amount) {
        surplus.merge(ports + ":" + value, value.isEmpty() ? 0 : amount, Integer::sum);
    }

    private static String ports(Tshark.Packet packet) {
        List<String> ports = packet.fields().get(packet.protocols().contains("tcp") ? "tcp.port" : "udp.port");
        return Integer.toString(Integer.parseInt(ports.getLast()) + Integer.parseInt(ports.get(ports.size() - 2)));
    }

    private static String asOurs(String field, String value) {
        if (field.equals("dns.time") && !value.isEmpty()) {
            return new BigDecimal(value).movePointRight(9).toPlainString();
        }
        // We give an exchange its final status, and the root no name.
        boolean isLeftOut = (field.equals("http.response.code") && value.equals("100")) || value.equals("<Root>");
        return isLeftOut
                ? ""
                : value.matches("0x\\p{XDigit}+") ? Long.decode(value).toString() : value;
    }
}
