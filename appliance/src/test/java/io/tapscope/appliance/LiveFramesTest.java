package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.capture.field.Fields;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Live rows are those that a replay of the same frames gives. */
@Timeout(60)
class LiveFramesTest {
    private static final Settings TWO_THREADS = Settings.defaults().withThreads(2);

    @TempDir
    Path directory;

    private TestHosts hosts;

    @BeforeEach
    void connect() throws IOException {
        hosts = Live.hosts("test0", "test1");
    }

    @AfterEach
    void disconnect() throws IOException {
        System.clearProperty("tapscope.libpcap");
        if (hosts != null) {
            hosts.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        test0 | false | false |
        test0 | true  | false |
        any  | true  | false |
        test0 | true  | true  |
        test0 | false | false | udp port 53 or (vlan 7 and tcp)
        test0 | false | false | udp and ether[300] = 0 and len > 500
        any  | false | false | ip6 protochain 6
        test0 | false | true  | vlan and not udp
        """)
    void everyFieldIsAsInAFile(String iface, boolean payloads, boolean throughLibpcap, String filter)
            throws IOException {
        if (throughLibpcap || filter != null) {
            Prerequisites.tool("tcpdump");
        }
        System.setProperty("tapscope.libpcap", Boolean.toString(throughLibpcap));
        List<Frame> frames = variedFrames();
        Path file = directory.resolve("same.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (Frame frame : frames) {
                out.write(1, frame);
            }
        }
        String gsql = Fields.columns().stream()
                .filter(field ->
                        (payloads || !field.needsWholeFrame()) && !field.name().matches("time.*|iface|direction"))
                .map(field -> '"' + field.name() + '"')
                .collect(Collectors.joining(", ", "SELECT ", " FROM Packets"));
        UnaryOperator<Source> filtered = source -> filter == null ? source : source.withFilter(filter);
        List<String> live = Live.rows(
                filtered.apply(Source.interfaces(List.of(iface))), TWO_THREADS, gsql, () -> send("test0", frames));
        assertThat(live)
                .isNotEmpty()
                .isEqualTo(Live.rows(filtered.apply(Source.files(List.of(file))), TWO_THREADS, gsql, () -> 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lo", "any"})
    void loopbackIsCountedOnce(String iface) throws IOException {
        List<String> rows = Live.rows(
                Source.interfaces(List.of(iface)),
                TWO_THREADS,
                "SELECT iface, count(*) FROM UDP GROUP BY iface",
                () -> {
                    try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
                        for (int i = 0; i < 100; i++) {
                            socket.send(new DatagramPacket(new byte[5], 5, socket.getLocalSocketAddress()));
                        }
                        return 0;
                    }
                });
        assertThat(rows).containsExactly("[lo, 100]");
    }

    @Test
    void onABridgeEachCopyHasItsInterfaceAndDirectionAndCopiesCanBeRemoved() throws Exception {
        TestHosts.run("ip link add br0 up type bridge mcast_snooping 0");
        TestHosts.run("ip link set test0 master br0");
        TestHosts.run("ip link set test1 master br0");
        Await.until(() -> TestHosts.run("ip -d link show master br0").split("state forwarding").length == 3);
        // A bridge may check the header checksum of IPv4, which generated frames lack.
        List<Frame> frames = IntStream.range(0, 100)
                .mapToObj(port -> Frame.payload(9)
                        .udp(port, 9)
                        .ip("2001:db8::1", "2001:db8::2")
                        .ethernet())
                .toList();
        Source any = Source.interfaces(List.of("any"));
        assertThat(Live.rows(
                        any,
                        TWO_THREADS,
                        "SELECT iface, direction, count(*) FROM UDP GROUP BY 1, 2",
                        () -> send("test0", frames)))
                .containsExactly("[test0, in, 100]", "[test1, out, 100]");
        assertThat(Live.rows(
                        any.withoutDuplicates(Duration.ofMillis(100)),
                        TWO_THREADS,
                        "SELECT sum(packets), sum(duplicates) FROM CaptureStats",
                        () -> send("test0", frames)))
                .containsExactly("[100, 100]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"data_length", "length(TCP_data)"})
    void offloadedSegmentsKeepTheirWholeLength(String bytes) throws IOException {
        Prerequisites.tool("ethtool");
        TestHosts.run("ip address add 192.0.2.1/24 dev test0");
        TestHosts.run("ethtool -K test0 gro on tso on");
        hosts.onPeer(() ->
                TestHosts.run("ip address add 192.0.2.2/24 dev test0") + TestHosts.run("ethtool -K test0 tso on"));
        String gsql = "SELECT sum(n), max(len) > 20000 FROM (SELECT max(" + bytes
                + ") AS n, max(len) AS len FROM TCP WHERE destPort = 5000 AND data_length > 0"
                + " GROUP BY sequence_number)";
        List<String> rows = Live.rows(Source.interfaces(List.of("test0")), TWO_THREADS, gsql, () -> {
            try (var listener = new ServerSocket(5000);
                    Socket client = hosts.onPeer(() -> new Socket("192.0.2.1", 5000));
                    Socket accepted = listener.accept()) {
                for (int i = 0; i < 200; i++) {
                    client.getOutputStream().write(new byte[50_000]);
                    accepted.getInputStream().skipNBytes(50_000);
                }
                return 0;
            }
        });
        assertThat(rows).containsExactly("[10000000, true]");
    }

    @Test
    void interfacesAreMergedInTimeAndChosenByNameOrSet() throws IOException {
        hosts.connect("test2");
        Source source = Source.interfaces(List.of("test0", "test1", "test2"))
                .withSet("edge", List.of("test0", "test2"))
                .withProperty("test2", "site", "paris");
        TestHosts.Action<?> traffic = () -> {
            for (int port = 0; port < 6; port++) {
                send("test" + (5 - port) % 3, List.of(Live.datagram(port, 9).ethernet()));
            }
            return 0;
        };
        assertThat(Live.rows(source, TWO_THREADS, "SELECT srcPort, @Name, u.@site FROM [edge].UDP u", traffic))
                .containsExactly("[0, test2, paris]", "[2, test0, null]", "[3, test2, paris]", "[5, test0, null]");
        assertThat(Live.rows(source, TWO_THREADS, "SELECT srcPort FROM test1.UDP", traffic))
                .containsExactly("[1]", "[4]");
        assertThat(Live.rows(source, TWO_THREADS, "SELECT @site, count(*) FROM any.UDP GROUP BY @site", traffic))
                .containsExactly("[paris, 2]", "[null, 4]");
    }

    private int send(String link, List<Frame> frames) throws IOException {
        try (Sender sender = hosts.sender(link)) {
            for (Frame frame : frames) {
                sender.send(frame);
            }
        }
        return frames.size();
    }

    private static List<Frame> variedFrames() {
        Frame text = Frame.payload("GET / ".repeat(150).getBytes(UTF_8));
        Frame deep = text.tcp(1, 80, Frame.ACK, 5, 6);
        for (int i = 0; i < 20; i++) {
            deep = deep.extension(60);
        }
        List<Frame> packets = List.of(
                Live.datagram(1, 53),
                Frame.payload(900).udp(2, 53).ip("2001:db8::1", "2001:db8::2"),
                text.tcp(1, 80, Frame.SYN, 5, 0).ip("10.0.0.1", "10.0.0.2"),
                deep.ip("2001:db8::1", "2001:db8::2"),
                text.udp(7, 7).ip("10.1.1.1", "10.1.1.2").ethernet().vxlan(5).ip("10.0.0.1", "10.0.0.2"),
                text.icmp(8, 0).ip("10.0.0.1", "10.0.0.2").mpls(3),
                Frame.payload(28).as(0x0806));
        List<Frame> frames = new ArrayList<>();
        for (Frame packet : packets) {
            frames.addAll(List.of(
                    packet.ethernet(),
                    packet.vlan(7).ethernet(),
                    packet.vlan(0).ethernet(),
                    packet.vlan(7).vlan(0xa00a).as(0x88a8).ethernet()));
        }
        return frames;
    }
}
