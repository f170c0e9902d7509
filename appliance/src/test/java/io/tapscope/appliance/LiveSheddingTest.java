package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A query that takes far longer over a packet than the link does. */
@Timeout(120)
class LiveSheddingTest {
    private static final int PACKETS = 30_000;
    private static final int FLOWS = 2000;
    private static final String COSTLY = "length(replace(hex(hex(hex(hex(hex(UDP_data))))), '3', '33')) > 0";
    private static final String COUNT =
            " SELECT time, destPort, count(*) AS n, sum(len) AS bytes, max(len) AS longest FROM UDP GROUP BY"
                    + " time, destPort;";
    private static final String QUERIES = "DEFINE { query_name exact; }" + COUNT
            + "DEFINE { query_name costly; priority low; }" + COUNT.replace("GROUP BY", "WHERE " + COSTLY + " GROUP BY")
            + "DEFINE { query_name cheap; priority low; }" + COUNT
            + "DEFINE { query_name valued; priority low; shed_where 'destPort = 2'; }" + COUNT
            + "DEFINE { query_name spared; priority high; shed packets; }" + COUNT
            + "DEFINE { query_name talks; priority low; shed flows; } SELECT timestamp, srcPort, destPort FROM UDP;";

    @TempDir
    Path state;

    @Test
    void lowPrioritiesAreShedFirstWithScaledEstimatesUntilTheLoadEnds() throws Exception {
        try (TestHosts hosts = Live.hosts("test0");
                Server server = Server.start(
                        Source.interfaces(List.of("test0")),
                        state,
                        Settings.defaults().withThreads(1),
                        _ -> {});
                Sender sender = hosts.sender("test0")) {
            server.submit(QUERIES, Map.of());
            for (int i = 0; i < PACKETS; i++) {
                sender.send(datagram(1000 + i % FLOWS, 1 + i / FLOWS % 2));
                if (i % 20 == 0) {
                    Thread.sleep(1);
                }
            }
            Await.until(() -> server.stats().packets() == PACKETS);
            // Long enough to step down from the highest level.
            Thread.sleep(4500);
            for (int i = 0; i < 10; i++) {
                sender.send(datagram(1, 3));
            }
        }
        assertThat(total("n", "exact", "TRUE")).isEqualTo(PACKETS + 10);
        assertThat(total("n", "spared", "TRUE")).isEqualTo(PACKETS + 10);
        assertThat(total("shed", "CaptureStats", "query IN ('exact', 'spared')"))
                .isZero();
        for (String query : List.of("costly", "cheap")) {
            assertThat(total("offered", "CaptureStats", "query = '" + query + "'"))
                    .isEqualTo(PACKETS + 10);
            assertThat(total("shed", "CaptureStats", "query = '" + query + "'")).isGreaterThan(PACKETS / 4);
            assertThat(total("n", query, "TRUE")).isCloseTo(PACKETS, Percentage.withPercentage(25));
            assertThat(total("bytes - n * longest", query, "TRUE")).isZero();
            assertThat(total("n", query, "destPort = 3")).isEqualTo(10);
        }
        assertThat(total("n", "valued", "destPort = 1")).isEqualTo(total("n", "exact", "destPort = 1"));
        assertThat(total("n", "valued", "TRUE"))
                .isLessThan(PACKETS)
                .isEqualTo(total("offered - shed", "CaptureStats", "query = 'valued'"));
        assertThat(total("1", "talks", "TRUE"))
                .isLessThan(PACKETS)
                .isEqualTo(total("offered - shed", "CaptureStats", "query = 'talks'"));
    }

    @Test
    void aReplayShedsNothingHoweverFarBehindItsPaceItFalls() throws Exception {
        Path file = state.resolve("burst.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < 3000; i++) {
                out.write(1_000_000_000 + i * 1000L, datagram(i, 1));
            }
        }
        assertThat(Invocation.of(
                                "run",
                                "-r",
                                file,
                                "--speed",
                                "1",
                                "-e",
                                "DEFINE { priority low; } SELECT count(*) AS n FROM UDP WHERE " + COSTLY
                                        + " GROUP BY time")
                        .rows())
                .isEqualTo("n\n3000\n");
    }

    private long total(String value, String query, String condition) {
        return Live.total(state, "SELECT sum(" + value + ") FROM journal(" + query + ") WHERE " + condition);
    }

    private static Frame datagram(int sourcePort, int destinationPort) {
        return Frame.payload(1400)
                .udp(sourcePort, destinationPort)
                .ip("10.0.0.1", "10.0.0.2")
                .ethernet();
    }
}
