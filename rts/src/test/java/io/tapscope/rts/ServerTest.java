package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tapscope.traffic.Await;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ServerTest {
    private static final String TO_PORT = "PARAM { port ushort = 1; } SELECT tb, count(*) AS n FROM UDP"
            + " WHERE destPort = $port GROUP BY time/10 AS tb";
    private static final String PARTIAL =
            "SELECT query, time FROM journal(CaptureStats) WHERE partial ORDER BY query, time";

    @TempDir
    Path state;

    @Test
    void aQuerySeesThePacketsBetweenItsSubmitAndItsDropAndItsEndsAreMarked() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.send(103, 1, 2);
            fed.submit("q", TO_PORT);
            Watch watch = fed.server.watch("q", From.NOW);
            fed.send(105, 1, 3);
            fed.send(112, 1, 4);
            fed.send(127, 1, 5);
            fed.server.drop("Q");
            fed.send(128, 1, 6);
            assertThat(FedServer.drain(watch)).hasToString("[[10, 3], [11, 4], [12, 5]]");
            assertThat(fed.server.list()).isEmpty();
        }
        assertThat(FedServer.history(state, PARTIAL)).hasToString("[[q, 103], [q, 127]]");
        assertThat(FedServer.history(state, "SELECT sum(packets), sum(bytes) FROM journal(CaptureStats)"))
                .hasToString("[[20, 1200]]");
    }

    @Test
    void aParameterChangesBetweenTwoPacketsAndReachesTheQueriesThatReadIt() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("chosen", "PARAM { port ushort = 1; } SELECT time, len FROM UDP WHERE destPort = $port");
            fed.submit(
                    "q",
                    "PARAM { least int = 0; } SELECT tb, count(*) AS n FROM chosen"
                            + " GROUP BY time/10 AS tb HAVING n > $least");
            fed.send(1, 1, 2);
            fed.send(2, 2, 100);
            fed.server.set("chosen", Map.of("PORT", "2"));
            fed.send(3, 1, 100);
            fed.send(4, 2, 3);
            fed.send(11, 2, 4);
            fed.server.set("q", Map.of("least", "5"));
            fed.send(21, 2, 6);
            assertThat(fed.rowsOf("q")).isEqualTo("[[0, 5], [2, 6]]");
        }
    }

    @Test
    void aParameterOfAKeyClosesTheOpenWindowsAsPartialAlsoInReaders() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit(
                    "q",
                    "PARAM { width uint = 100; } SELECT tb * $width AS start, count(*) AS n FROM IP"
                            + " GROUP BY time/$width AS tb");
            fed.submit("sums", "SELECT start, sum(n) FROM q GROUP BY start");
            fed.send(1010, 1, 2);
            fed.server.set("q", Map.of("width", "10"));
            fed.send(1015, 1, 3);
            fed.send(1021, 1, 4);
            fed.server.set("q", Map.of("width", "10"));
            fed.send(1022, 1, 2);
            fed.server.set("q", Map.of("width", "1000"));
            fed.send(1023, 1, 7);
            assertThat(fed.rowsOf("q"))
                    .isEqualTo("[[1000, 2], [1010, 3], [1020, 6], [1000, 7]]")
                    .isEqualTo(fed.rowsOf("sums"));
        }
        assertThat(FedServer.history(state, PARTIAL))
                .hasToString("[[q, 1010], [q, 1022], [q, 1023], [sums, 1010], [sums, 1022], [sums, 1023]]");
    }

    @RepeatedTest(20)
    void theLastWindowIsPartialHoweverSoonAfterTheFinishThePipeEnds() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", TO_PORT);
            fed.send(103, 1, 2);
        }
        assertThat(FedServer.history(state, PARTIAL)).hasToString("[[q, 103]]");
    }

    @Test
    void aWrongCommandChangesNothing() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            Server server = fed.server;
            fed.submit(
                    "q",
                    "PARAM { w int = 10; p string = 'a'; } SELECT tb, count(*) AS n FROM UDP"
                            + " WHERE NOT regexp_matches(UDP_data, $p) GROUP BY time/$w AS tb");
            fed.submit("a", "SELECT n FROM q");
            fed.submit("b", "SELECT * FROM (SELECT n FROM q)");
            assertThatThrownBy(() -> server.set("q", Map.of("w", "ten"))).hasMessageContaining("is of type int");
            assertThatThrownBy(() -> server.set("q", Map.of("w", "-1"))).hasMessageContaining("cannot be negative");
            assertThatThrownBy(() -> server.set("q", Map.of("w", "5", "p", "(")))
                    .hasMessageContaining("not a regular expression");
            assertThatThrownBy(() -> server.set("q", Map.of("v", "5")))
                    .hasMessageContaining("q has no parameter named v");
            assertThatThrownBy(() -> server.drop("q")).hasMessage("q is read by a, b; drop those first");
            assertThatThrownBy(() -> server.drop("qq")).hasMessageContaining("did you mean q?");
            assertThat(server.status("capturestats").name()).isEqualTo("CaptureStats");
            assertThatThrownBy(() -> server.drop("CaptureStats")).hasMessageContaining("built in");
            assertThatThrownBy(() -> fed.submit("q", TO_PORT)).hasMessageContaining("another query named q");
            assertThatThrownBy(() -> fed.submit("c", "SELECT len FROM IP; SELECT count(*) FROM c"))
                    .hasMessageContaining("add one, such as time/60");
            assertThatThrownBy(() -> fed.submit("c", "SELECT len FROM IP ORDER BY len"))
                    .hasMessageContaining("would never give a row");
            assertThatThrownBy(() -> fed.submit("c", "PARAM { x int; } SELECT $x FROM IP"))
                    .hasMessageContaining("has no value");
            assertThatThrownBy(() -> fed.submit("c", "SELECT * FROM journal(q)"))
                    .hasMessageContaining("tapscope run");
            assertThatThrownBy(() -> new FedServer(state)).hasMessageContaining("a server is running on");
            assertThat(server.list()).extracting(QueryStatus::name).containsExactly("q", "a", "b");
            assertThat(server.status("q").parameters()).isEqualTo(Map.of("w", "10", "p", "a"));
        }
    }

    @Test
    void theRegistryDescribesEachNode() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", TO_PORT);
            fed.submit("top", "SELECT sum(n) FROM (SELECT * FROM q LIMIT 5) GROUP BY tb/2");
            fed.send(1, 1, 50);
            fed.send(11, 1, 2);
            Await.until(() -> fed.server.status("q").nextPosition() == 1);
            Map<String, NodeStatus> nodes =
                    fed.server.stats().nodes().stream().collect(Collectors.toMap(NodeStatus::name, node -> node));
            NodeStatus low = nodes.get("q#1");
            assertThat(List.of(low.lowLevel(), low.counters().rowsIn, low.parameters(), low.consumers()))
                    .containsExactly(true, 52L, Map.of("q.port", "1"), List.of("q#2"));
            assertThat(low.memoryBytes()).isPositive();
            assertThat(low.latency().longest())
                    .isPositive()
                    .isGreaterThanOrEqualTo(low.latency().median());
            assertThat(nodes.get("q").consumers()).containsExactly("q#out1", "top#1");
            assertThat(nodes.get("q").schema()).hasToString("(tb int strictly increasing, n int)");
            assertThat(fed.server.status("q"))
                    .extracting(QueryStatus::text, QueryStatus::readers)
                    .containsExactly(TO_PORT, List.of("top"));
        }
    }

    @Test
    void queriesAndParametersSurviveARestartAndOneThatNoLongerCompilesIsKept() throws Exception {
        try (FedServer fed = new FedServer(state, source -> source.withSet("up", List.of("eth0")))) {
            fed.submit("twice", "SELECT tb, 2 * n FROM q; DEFINE { query_name q; } " + TO_PORT);
            fed.submit("uplinks", "SELECT len FROM [up].IP");
            fed.submit("gone", "SELECT len FROM IP");
            fed.server.set("q", Map.of("port", "7"));
            fed.server.drop("gone");
            fed.send(101, 7, 2);
        }
        try (FedServer fed = new FedServer(state)) {
            assertThat(fed.server.list())
                    .extracting(QueryStatus::name, QueryStatus::state)
                    .containsExactly(
                            tuple("q", QueryStatus.State.RUNNING),
                            tuple("twice", QueryStatus.State.RUNNING),
                            tuple("uplinks", QueryStatus.State.FAILED));
            assertThat(fed.notices)
                    .singleElement()
                    .asString()
                    .contains("uplinks could not be started", "unknown interface set");
            fed.send(102, 7, 3);
            assertThat(fed.rowsOf("twice")).isEqualTo("[[10, 4], [10, 6]]");
        }
        try (FedServer fed = new FedServer(state, source -> source.withSet("up", List.of("eth0")))) {
            assertThat(fed.server.status("uplinks").state()).isEqualTo(QueryStatus.State.RUNNING);
        }
        assertThat(FedServer.history(state, PARTIAL)).hasToString("[[q, 101], [q, 102], [twice, 101], [twice, 102]]");
    }

    @Test
    void aQueryThatFailsOrEndsTakesOnlyItsReadersAlong() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit(
                    "hog",
                    "SELECT n FROM (SELECT lag(len) OVER (PARTITION BY srcPort ORDER BY time WITHIN 10) AS n"
                            + " FROM UDP) WHERE n = 0",
                    new Limits(1 << 20, 1 << 20, Duration.ofDays(1)));
            fed.submit("reader", "SELECT n FROM hog");
            fed.submit("first", "SELECT srcPort FROM UDP LIMIT 2");
            fed.submit("q", TO_PORT);
            fed.send(1, 1, 60_000);
            fed.send(11, 1, 2);
            Watch watch = fed.server.watch("reader", From.NOW);
            assertThat(watch.poll(Duration.ofMinutes(1), _ -> {}) && watch.poll(Duration.ZERO, _ -> {}))
                    .isFalse();
            assertThat(watch.failure())
                    .startsWith("it reads hog, which stopped: its state outgrew")
                    .contains("in a step that cannot spill");
            fed.send(12, 2, 2);
            Await.until(() -> fed.server.status("hog").memoryBytes() == 0);
            assertThat(fed.server.status("first").state()).isEqualTo(QueryStatus.State.ENDED);
            assertThatThrownBy(() -> fed.submit("late", "SELECT n FROM hog"))
                    .hasMessageContaining("hog, which has failed");
            fed.server.drop("reader");
            fed.server.drop("hog");
            assertThat(fed.rowsOf("q")).isEqualTo("[[0, 60000], [1, 2]]");
            assertThat(fed.notices).anyMatch(notice -> notice.startsWith("query hog stopped"));
        }
    }

    @Test
    void theOutputResumesAfterTheClockGoesBackAndLatePacketsAreCounted() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("q", TO_PORT);
            fed.send(70_000, 1, 2);
            fed.send(31_606_000, 1, 1);
            fed.send(70_001, 1, 2);
            fed.send(1000, 1, 10);
            fed.send(1010, 1, 2);
            assertThat(fed.rowsOf("q")).isEqualTo("[[7000, 4], [3160600, 1], [100, 7], [101, 2]]");
        }
        assertThat(FedServer.history(state, "SELECT sum(late), sum(packets) FROM journal(CaptureStats)"))
                .hasToString("[[3, 17]]");
    }

    @Test
    void aThousandSubmitsAndDropsLeaveNoMemoryClassesOrDescriptors(@TempDir Path files) throws Exception {
        Path trace = files.resolve("trace.pcap");
        Trace.write(trace, 300_000, 1);
        try (Server server = Server.start(Source.files(List.of(trace)), state, Settings.defaults(), _ -> {})) {
            cycle(server, 30);
            long[] before = footprint();
            cycle(server, 1000);
            long[] after = footprint();
            assertThat(after[0] - before[0])
                    .as("classes, of the 4,000 that were made")
                    .isLessThan(200);
            assertThat(after[1] - before[1]).as("bytes of heap").isLessThan(4 << 20);
            assertThat(after[2] - before[2]).as("descriptors").isLessThan(5);
            assertThat(server.stats().nodes()).allMatch(node -> node.query().endsWith("CaptureStats"));
            assertThat(server.stats().peakStateBytes())
                    .as("the state of one query")
                    .isLessThan(1 << 20);
            assertThat(server.stats().packets()).isPositive();
        }
    }

    private static void cycle(Server server, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            server.drop(server.submit(
                    "DEFINE { query_name q; } SELECT srcIP, sum(len) FROM IP GROUP BY time, srcIP", Map.of()));
        }
    }

    private static long[] footprint() {
        System.gc();
        return new long[] {
            ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
            ((com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                    .getOpenFileDescriptorCount()
        };
    }
}
