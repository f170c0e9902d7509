package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layer-7 streams on an interface and on a UDP port, inside the test hosts. */
@Timeout(60)
class LiveProtocolsTest {
    @TempDir
    Path directory;

    private TestHosts hosts;

    @BeforeEach
    void connect() throws IOException {
        hosts = Live.hosts("test0");
    }

    @AfterEach
    void disconnect() throws IOException {
        if (hosts != null) {
            hosts.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uri, status, response_bytes FROM HTTP",
                "qname, answers FROM DNS",
                "ja4 FROM QUIC",
                "srcPort, packets, bytes FROM Flows ORDER BY 1"
            })
    void liveRowsAreThoseOfAFile(String query) throws IOException {
        Path file = directory.resolve("talks.pcap");
        Talk.writeAll(file);
        List<String> live = Live.rows(
                Source.interfaces(List.of("test0")), Settings.defaults().withThreads(2), "SELECT " + query, () -> {
                    try (Sender sender = hosts.sender("test0")) {
                        int port = 40_000;
                        for (Talk talk : Talk.all()) {
                            for (Frame packet : talk.packets(port++)) {
                                sender.send(packet.ethernet());
                            }
                        }
                    }
                    return 0;
                });
        assertThat(live)
                .isNotEmpty()
                .isEqualTo(Live.rows(Source.files(List.of(file)), Settings.defaults(), "SELECT " + query, () -> 0));
    }

    @Test
    void exportsComeFromAListenerAndAWindowClosesWhileItIsSilent() throws Exception {
        try (Child run = Child.of("run", "--listen", "udp:2055", "--param", "seconds=1", "exported-talkers")
                        .ready();
                var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            for (Talk talk : Talk.all().stream()
                    .filter(each -> each.stream().endsWith("Flow"))
                    .toList()) {
                for (Talk.Turn turn : talk.turns()) {
                    socket.send(new DatagramPacket(
                            turn.bytes(), turn.bytes().length, InetAddress.getLoopbackAddress(), 2055));
                }
            }
            Await.until(() -> run.out.size() == 5);
            assertThat(run.out.stream().skip(1).map(line -> line.split(",", 2)[1]))
                    .containsExactlyInAnyOrder(
                            "192.0.2.9,10.0.0.6,539648,512",
                            "127.0.0.1,10.0.0.5,2000,20",
                            "127.0.0.1,10.0.0.10,400,4",
                            "127.0.0.1,10.0.0.9,300,3");
            Invocation second = Invocation.of("run", "--listen", "udp:2055", "exported-talkers");
            assertThat(second.err()).contains("cannot listen on udp:localhost:2055");
            run.signal("INT");
            assertThat(run.status()).as(run.err.toString()).isIn(0, 130);
        }
    }
}
