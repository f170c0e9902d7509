package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.codegen.parse.Script;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Flood;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standing queries share a small budget while a flood comes down a pipe. */
@Timeout(120)
class FloodedServerTest {
    private static final Flood FLOOD = new Flood(60_000, 30_000, 1);
    private static final String BY_SOURCE =
            "SELECT tb, srcIP, count(*) AS n, sum(len) AS bytes FROM UDP GROUP BY time/60 AS tb, srcIP";
    private static final String TOTAL = "SELECT count(*) FROM UDP GROUP BY time/60";

    @TempDir
    Path state;

    private Server server;
    private PcapWriter pipe;

    @Test
    void queriesThatTogetherOutgrowTheWholeBudgetAllStayExact() throws Exception {
        int hogs = 10;
        start(Settings.defaults().withMemoryBytes(8 << 20));
        for (int i = 0; i < hogs; i++) {
            submit(
                    "hog" + i,
                    "SELECT count(*), sum(n) FROM (SELECT tb, count(*) AS n FROM UDP WHERE len > " + i
                            + " GROUP BY time/60 AS tb, srcIP) GROUP BY tb",
                    0);
        }
        submit("innocent", TOTAL, 0);
        send(0, FLOOD.packets() / 2);
        submit("newcomer", TOTAL, 0);
        send(FLOOD.packets() / 2, FLOOD.packets());
        stop();
        for (int i = 0; i < hogs; i++) {
            assertThat(rowsOf("hog" + i)).hasToString("[[30000, 60000]]");
        }
        assertThat(rowsOf("innocent")).hasToString("[[60000]]");
        assertThat(rowsOf("newcomer")).hasToString("[[30000]]");
        assertThat(spilledBytes("hog0")).isPositive();
        assertThat(spilledBytes("innocent") + spilledBytes("newcomer")).isZero();
        assertThat(server.stats().peakStateBytes()).isLessThanOrEqualTo(8 << 20);
    }

    @Test
    void pastItsQuotaAQueryFailsAloneAndTheSubmittedBudgetWins() throws Exception {
        start(Settings.defaults().withSpillQuotaBytes(1 << 19));
        submit("hog", "DEFINE { memory 1m; } " + BY_SOURCE, 0);
        submit("roomy", "DEFINE { memory 1m; } " + BY_SOURCE.replace("UDP", "IP"), 64 << 20);
        submit("innocent", TOTAL, 0);
        send(0, FLOOD.packets());
        assertThatThrownBy(() -> peek("hog")).hasMessageContaining("hog has stopped");
        stop();
        assertThat(server.status("hog").failure()).contains("spill quota of 512 KiB; raise --spill-quota");
        assertThat(rowsOf("roomy")).hasSize(FLOOD.sources());
        assertThat(rowsOf("innocent")).hasToString("[[60000]]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BY_SOURCE + " ORDER BY bytes DESC LIMIT 10000",
                "SELECT tb, srcIP, cat_aggr(',', string(len)) FROM UDP GROUP BY time/60 AS tb, srcIP",
                "SELECT tb, count(DISTINCT srcIP), approx_count_distinct(srcPort) FROM UDP GROUP BY time/60 AS tb",
                "SELECT session_start, srcIP, count(*), count(DISTINCT len) FROM UDP"
                        + " GROUP BY srcIP, SESSION(time, 100, 20)",
                "SELECT tb, len, running_sum(ttl), count(DISTINCT srcIP) FROM UDP"
                        + " GROUP BY time/60 AS tb, len CLOSING_WHEN FALSE"
            })
    void aPeekShowsSpilledStateAndLeavesItAsItWas(String gsql) throws Exception {
        start(Settings.defaults());
        submit("small", gsql, 1 << 20);
        // Another text, or the two would run as one.
        submit("ample", gsql.replace("FROM UDP", "FROM IP"), 0);
        send(0, FLOOD.packets() / 2);
        List<List<Object>> peeked = peek("small");
        assertThat(spilledBytes("small")).isPositive();
        assertThat(peeked.equals(peek("ample")) && !peeked.isEmpty()).isTrue();
        send(FLOOD.packets() / 2, FLOOD.packets());
        stop();
        Path file = state.resolve("flood.pcap");
        FLOOD.write(file);
        assertThat(rowsOf("small").equals(Runs.rows(file, gsql))).isTrue();
    }

    @Test
    void aSmallerBudgetMakesARunningQuerySpillAndHoldsAfterARestart() throws Exception {
        start(Settings.defaults().withMemoryBytes(256 << 20));
        submit("early", BY_SOURCE, 0);
        server.set("early", Map.of(), 1 << 20);
        submit("midway", BY_SOURCE.replace("UDP", "IP"), 8 << 20);
        submit("raised", BY_SOURCE.replace("UDP", "IPV4"), 1 << 20);
        server.set("raised", Map.of(), 128 << 20);
        submit("firm", "SELECT time, lag(len) OVER (PARTITION BY srcIP ORDER BY time WITHIN 300) FROM UDP", 0);
        send(0, FLOOD.packets() / 2);
        assertThat(peek("midway")).isNotEmpty();
        assertThat(spilledBytes("midway")).isZero();
        server.set("midway", Map.of(), 2 << 20);
        assertThatThrownBy(() -> server.set("firm", Map.of(), 1 << 20)).hasMessageContaining("cannot spill");
        assertThatThrownBy(() -> server.set("firm", Map.of(), 1L << 30)).hasMessageContaining("cannot be more");
        assertThatThrownBy(() -> server.set("firm", Map.of("x", "1"), 32 << 20)).hasMessageContaining("no parameter");
        assertThatThrownBy(() -> server.set("CaptureStats", Map.of(), 1 << 20)).hasMessageContaining("built in");
        send(FLOOD.packets() / 2, FLOOD.packets());
        stop();
        assertThat(rowsOf("raised")).hasSize(FLOOD.sources());
        assertThat(spilledBytes("raised")).isZero();
        for (String name : List.of("early", "midway")) {
            assertThat(rowsOf(name).equals(rowsOf("raised"))).as(name).isTrue();
            assertThat(spilledBytes(name)).as(name).isPositive();
        }
        start(Settings.defaults().withMemoryBytes(256 << 20));
        assertThat(server.list())
                .extracting(query -> query.limits().memoryBytes() >> 20)
                .containsExactly(1L, 2L, 128L, 64L);
    }

    private void start(Settings settings) throws IOException {
        Pipe ends = Pipe.open();
        pipe = new PcapWriter(
                Channels.newOutputStream(ends.sink()),
                ByteOrder.LITTLE_ENDIAN,
                true,
                PcapWriter.ETHERNET,
                PcapWriter.WHOLE_FRAMES);
        Source source = Source.stream("pipe", Channels.newInputStream(ends.source()));
        server = Server.start(source, state, settings.withSlack(Duration.ZERO), _ -> {});
    }

    @AfterEach
    void stop() throws IOException {
        server.finish();
        pipe.close();
        server.close();
    }

    private void submit(String name, String gsql, long memoryBytes) throws IOException {
        Limits limits = new Limits(memoryBytes, Limits.DEFAULTS.quotaBytes(), Limits.DEFAULTS.retention());
        server.submit(List.of(new Script(gsql, "test", name)), Map.of(), limits);
    }

    private void send(int from, int to) throws Exception {
        for (int packet = from; packet < to; packet++) {
            pipe.write(FLOOD.nanosOf(packet), FLOOD.frameOf(packet));
        }
        pipe.flush();
        Await.until(() -> server.stats().packets() == to);
    }

    private List<List<Object>> peek(String name) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        server.peek(name).forEach(row -> rows.add(row.values()));
        return rows;
    }

    private List<List<Object>> rowsOf(String name) throws Exception {
        assertThat(server.status(name).failure()).isNull();
        return FedServer.drain(server.watch(name, From.OLDEST));
    }

    private long spilledBytes(String query) {
        return server.stats().nodes().stream()
                .filter(node -> node.query().equals(query))
                .mapToLong(node -> node.counters().spilledBytes)
                .sum();
    }
}
