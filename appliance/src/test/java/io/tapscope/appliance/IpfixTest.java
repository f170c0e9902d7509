package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Await;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class IpfixTest {
    @TempDir
    Path directory;

    private int port;
    private Process collector;

    @BeforeEach
    void choosePort() throws IOException {
        Prerequisites.tool("nfcapd");
        try (DatagramSocket free = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    @AfterEach
    void stop() {
        if (collector != null) {
            collector.destroyForcibly();
        }
    }

    @Test
    void nfcapdStoresBothDirectionsOfEachFlow() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 10_000, 4);
        Path talks = directory.resolve("talks.pcap");
        Talk.writeAll(talks);
        collect();
        Object[] inputs = {"run", "-r", trace, "-r", talks, "-e"};
        run(inputs, "SELECT * FROM Flows", "--sink", "ipfix:udp://127.0.0.1:" + port + ",rate=500");
        String way =
                "SELECT start/1000000, (start + duration)/1000000, protocol, %1$sIP, coalesce(%1$sPort, 0), %2$sIP,"
                        + " coalesce(%2$sPort, 0), %1$s_packets, %1$s_bytes FROM Flows"
                        + " WHERE %1$s_packets > 0 AND protocol IN (6, 17)";
        List<String> expected = run(inputs, way.formatted("src", "dest") + " UNION ALL " + way.formatted("dest", "src"))
                .lines()
                .skip(1)
                .toList();
        assertThat(expected.size()).isGreaterThan(1000);
        assertThat(expected).anyMatch(row -> row.contains("::"));
        assertThat(stored().stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    @Test
    void windowsWaitInTheJournalUntilTheCollectorListens() throws Exception {
        String query = "SELECT tb, srcIP, destIP, protocol, count(*) AS packets, sum(total_length) AS bytes FROM UDP"
                + " GROUP BY time/60 AS tb, srcIP, destIP, protocol";
        try (WebServer web = new WebServer(
                directory.resolve("state"),
                HttpClient.newBuilder(),
                "--destination",
                "flows=udp://127.0.0.1:" + port)) {
            web.call("POST", "/queries", "{'text': '" + query + "', 'sinks': ['ipfix:flows']}");
            long start = Trace.START_SECONDS;
            StandingSinkTest.send(web, start, start + 1, start + 60, start + 61);
            Await.until(() -> StandingSinkTest.sinkOf(web).toString().contains("no collector listens"));
            collect();
            Await.until(() -> StandingSinkTest.sinkOf(web).get("trouble").isJsonNull());
            web.child.signal("TERM");
            assertThat(web.child.status()).isZero();
            assertThat(stored())
                    .containsExactly(
                            start + "000," + (start + 59) + "999,17,10.0.0.1,0,10.0.0.2,0,2,56",
                            (start + 60) + "000," + (start + 119) + "999,17,10.0.0.1,0,10.0.0.2,0,2,56");
        }
    }

    @Test
    void aWindowKeepsItsTimesWhicheverColumnTellsThem() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 100, 4);
        collect();
        for (String time : List.of("tb * 600 AS start", "tb * 600 + 600 AS until")) {
            run(
                    new Object[] {
                        "run", "-r", trace, "--sink", "ipfix:udp://127.0.0.1:" + port + ",domain=" + time.length(), "-e"
                    },
                    "SELECT " + time + ", srcIP, protocol, count(*) AS packets FROM TCP"
                            + " GROUP BY time/600 AS tb, srcIP, protocol ORDER BY srcIP LIMIT 1");
        }
        assertThat(stored())
                .hasSize(2)
                .allMatch(flow -> flow.startsWith(Trace.START_SECONDS + "000," + (Trace.START_SECONDS + 599) + "999,"));
    }

    private static String run(Object[] inputs, Object... more) {
        return Invocation.of(Stream.concat(Stream.of(inputs), Stream.of(more)).toArray())
                .rows();
    }

    private void collect() throws Exception {
        Path flows = Files.createDirectory(directory.resolve("flows"));
        Path log = directory.resolve("nfcapd.log");
        collector = new ProcessBuilder(
                        "nfcapd", "-b", "127.0.0.1", "-p", "" + port, "-w", flows.toString(), "-t", "86400")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Await.until(() -> !Exports.names(flows).isEmpty() || !collector.isAlive());
        assertThat(collector.isAlive()).as(Files.readString(log)).isTrue();
    }

    private List<String> stored() throws Exception {
        collector.destroy();
        collector.waitFor();
        assertThat(Files.readString(directory.resolve("nfcapd.log"))).contains("Sequence Errors: 0, Bad Packets: 0");
        return Exports.tool(
                        "nfdump",
                        "-R",
                        directory.resolve("flows"),
                        "-q",
                        "-N",
                        "-6",
                        "-o",
                        "fmt:%ts,%te,%pr,%sa,%sp,%da,%dp,%pkt,%byt",
                        "proto tcp or proto udp")
                .stream()
                .map(line -> Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) ([\\d:.]+)")
                        .matcher(line)
                        .replaceAll(time -> ""
                                + Instant.parse(time.group(1) + "T" + time.group(2) + "Z")
                                        .toEpochMilli())
                        .replace(" ", ""))
                .toList();
    }
}
