package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tapscope.rts.From;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import io.tapscope.rts.Watch;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server on a live link accounts for every packet that was sent. */
@Timeout(90)
class LiveServerTest {
    private static final String PER_SECOND =
            "DEFINE { query_name q; } SELECT time, count(*) AS n FROM UDP GROUP BY time";

    @TempDir
    Path state;

    private final List<String> notices = new CopyOnWriteArrayList<>();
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

    @Test
    void aWindowClosesOnASilentLinkAndASubscriberThatThrowsAffectsNoOther() throws Exception {
        try (Server server = start();
                Sender sender = hosts.sender("test0")) {
            Watch watch = server.watch(server.submit(PER_SECOND, Map.of()), From.NOW);
            Watch thrower = server.watch("q", From.NOW);
            assertThatThrownBy(() -> server.submit("SELECT len FROM test9.IP", Map.of()))
                    .hasMessageContaining("test9 is not being captured");
            sender.send(Live.datagram(1, 2).ethernet());
            assertThatThrownBy(() -> thrower.poll(Duration.ofSeconds(30), _ -> {
                        throw new ArithmeticException();
                    }))
                    .isInstanceOf(ArithmeticException.class);
            List<Long> counts = new ArrayList<>();
            watch.poll(Duration.ofSeconds(30), row -> counts.add(row.getLong("n")));
            assertThat(counts).containsExactly(1L);
        }
    }

    /** Each packet is counted once under one value, and the values do not interleave in time, on any thread. */
    @Test
    void aMergeAndAJoinWithASilentSideGiveTheirRowsOnASilentLink() throws Exception {
        try (Server server = start();
                Sender sender = hosts.sender("test0")) {
            List<String> names = List.of(
                    server.submit(
                            "DEFINE { query_name merged; } SELECT srcPort FROM (MERGE U.time : T.time FROM"
                                    + " (SELECT time, srcPort FROM UDP) U, (SELECT time, srcPort FROM TCP) T)",
                            Map.of()),
                    server.submit(
                            "DEFINE { query_name joined; } SELECT U.srcPort FROM UDP U LEFT JOIN TCP T"
                                    + " ON U.time = T.time AND U.srcIP = T.destIP",
                            Map.of()));
            sender.send(Live.datagram(7, 2).ethernet());
            for (String name : names) {
                List<Long> ports = new ArrayList<>();
                try (Watch watch = server.watch(name, From.OLDEST)) {
                    watch.poll(Duration.ofSeconds(30), row -> ports.add(row.getLong(0)));
                }
                assertThat(ports).as(name).containsExactly(7L);
            }
        }
    }

    @Test
    void changesUnderLoadFallBetweenTwoPacketsAndDisturbNoOtherQuery() throws Exception {
        long sent = 0;
        try (Server server = start();
                Sender sender = hosts.sender("test0")) {
            server.submit(PER_SECOND, Map.of());
            server.submit(
                    "DEFINE { query_name eras; } PARAM { era int = 0; }"
                            + " SELECT era, count(*) AS n, min(timestamp) AS earliest, max(timestamp) AS"
                            + " latest FROM UDP GROUP BY time/60 AS tb, $era AS era",
                    Map.of());
            FutureTask<Void> changes = new FutureTask<>(() -> {
                for (int era = 1; era <= 20; era++) {
                    String passing = server.submit(
                            "SELECT tb, srcIP, max(UDP_data) FROM UDP GROUP BY time/5 AS tb, srcIP", Map.of());
                    server.set("eras", Map.of("era", Integer.toString(era)));
                    server.drop(passing);
                }
                return null;
            });
            new Thread(changes).start();
            for (; !changes.isDone() && sent < 5_000_000; sent += 500) {
                sender.flood(500, 1000);
                Thread.sleep(1);
            }
            changes.get();
        }
        assertThat(Live.total(state, "SELECT sum(n) FROM journal(q)"))
                .isEqualTo(sent)
                .isEqualTo(Live.total(state, "SELECT sum(n) FROM journal(eras)"));
        List<Long> bounds = Stream.of(
                        Live.history(state, "SELECT min(earliest), max(latest) FROM journal(eras) GROUP BY era")
                                .split("[ ,]"))
                .map(Long::valueOf)
                .toList();
        assertThat(bounds).hasSizeGreaterThan(30).isSorted();
    }

    @Test
    void framesAreWholeExactlyWhileAQueryNeedsThem() throws Exception {
        try (Server server = start();
                Sender sender = hosts.sender("test0")) {
            server.submit(PER_SECOND, Map.of());
            FutureTask<Void> changes = new FutureTask<>(() -> {
                for (int round = 0; round < 10; round++) {
                    assertThat(server.stats().wholeFrames()).isFalse();
                    server.submit(
                            "DEFINE { query_name payloads; }"
                                    + " SELECT time, min(length(UDP_data)) AS least FROM UDP GROUP BY time",
                            Map.of());
                    assertThat(server.stats().wholeFrames()).isTrue();
                    server.drop("payloads");
                }
                return null;
            });
            new Thread(changes).start();
            for (int sent = 0; !changes.isDone() && sent < 1_000_000; sent++) {
                sender.send(Frame.payload(1000)
                        .udp(sent % 100, 2)
                        .ip("10.0.0.1", "10.0.0.2")
                        .ethernet());
                LockSupport.parkNanos(1000);
            }
            changes.get();
        }
        assertThat(Live.total(state, "SELECT min(least) FROM journal(payloads)"))
                .isEqualTo(1000);
    }

    @Test
    void aWindowOfAMillionGroupsClosesUnderLoadWithoutLoss() throws Exception {
        long sent = 0;
        try (Server server = start();
                Sender sender = hosts.sender("test0")) {
            server.submit(
                    "DEFINE { query_name q; } PARAM { w int = 1000000; } SELECT count(*) AS n FROM IP"
                            + " GROUP BY time/$w, srcIP",
                    Map.of());
            FutureTask<Void> closing = new FutureTask<>(() -> {
                server.set("q", Map.of("w", "1"));
                return null;
            });
            for (; server.status("q").nextPosition() < 1_000_000 && sent < 10_000_000; sent += 1000) {
                sender.flood(1000, sent < 1_100_000 ? 1_000_000 : 100);
                Thread.sleep(1);
                if (sent == 1_100_000) {
                    new Thread(closing).start();
                    Thread.sleep(20);
                }
            }
            closing.get();
        }
        assertThat(Live.history(state, "SELECT sum(n), count(*) >= 1000000 FROM journal(q)"))
                .isEqualTo(sent + ",true");
    }

    @Test
    void captureResumesAfterALinkGoesDownOrIsMadeAnewAndTheGapShows() throws Exception {
        try (Server server = start()) {
            server.submit(PER_SECOND, Map.of());
            for (String outage : List.of("set test0 down", "delete test0")) {
                sendTen();
                notices.clear();
                TestHosts.run("ip link " + outage);
                Await.until(() -> notices.contains("test0: the interface is down; capture resumes when it is back"));
                if (outage.startsWith("set")) {
                    TestHosts.run("ip link set test0 up");
                } else {
                    hosts.connect("test0");
                }
                Await.until(() -> notices.getLast().endsWith("capture has resumed")
                        && hosts.onPeer(() -> TestHosts.run("ip link show test0"))
                                .contains("state UP"));
            }
            sendTen();
        }
        assertThat(Live.total(state, "SELECT sum(n) FROM journal(q)")).isEqualTo(30);
        assertThat(Live.history(state, "SELECT DISTINCT iface FROM journal(CaptureStats) WHERE down"))
                .isEqualTo("test0");
    }

    @Test
    void aRunWhoseReaderStallsCountsWhatItsRingLoses() throws Exception {
        long sent = 600_000;
        long[] totals = new long[2];
        Summary summary;
        try (Tapscope tapscope = Tapscope.open(
                        Source.interfaces(List.of("test0")), Settings.defaults().withMemoryBytes(300 << 20));
                Sender sender = hosts.sender("test0")) {
            tapscope.add("DEFINE { aggregate_slots 2; } SELECT sum(n)"
                            + " FROM (SELECT count(*) AS n, max(UDP_data || UDP_data || UDP_data ||"
                            + " UDP_data) FROM UDP GROUP BY srcIP)")
                    .subscribe(row -> totals[0] = row.getLong(0));
            tapscope.add("SELECT sum(ring_drops) FROM CaptureStats WHERE query = 'query1'")
                    .subscribe(row -> totals[1] = row.getLong(0));
            // The high-level thread is busy sending, so it reads nothing.
            tapscope.whenReady(() -> assertThat(catchThrowable(() -> {
                        for (int burst = 0; burst < sent / 1000; burst++) {
                            sender.flood(1000, 1000);
                            Thread.sleep(2);
                        }
                    }))
                    .isNull());
            summary = tapscope.run(Duration.ZERO);
        }
        assertThat(summary.missesPackets()).isTrue();
        assertThat(totals[1]).isPositive().isEqualTo(summary.totals().ringDrops);
        assertThat(totals[0] + totals[1] + summary.kernelDrops()).isEqualTo(sent);
    }

    private Server start() throws IOException {
        return Server.start(
                Source.interfaces(List.of("test0")), state, Settings.defaults().withThreads(2), notices::add);
    }

    private void sendTen() throws IOException {
        try (Sender sender = hosts.sender("test0")) {
            sender.flood(10, 10);
        }
    }
}
