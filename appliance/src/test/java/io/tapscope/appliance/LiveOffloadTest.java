package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tapscope.codegen.parse.Script;
import io.tapscope.offload.option.Offload;
import io.tapscope.rts.From;
import io.tapscope.rts.Limits;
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
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs in the kernel, on a link between two namespaces. */
@Timeout(120)
class LiveOffloadTest {
    private static final String PER_SECOND = "SELECT time, srcIP, count(*) AS n FROM UDP GROUP BY time, srcIP";

    @TempDir
    Path state;

    private TestHosts hosts;

    private record Outcome(List<String> rows, Summary summary) {}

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
    @CsvSource(value = {"1,", "2,", "3,udp port 53 or (vlan 1 and tcp) or ip[8] / ip[1] > 2"})
    void randomQueriesGiveTheSameRowsEverywhere(int seed, String filter) throws IOException {
        if (filter != null) {
            Prerequisites.tool("tcpdump");
        }
        HeaderTraffic random = new HeaderTraffic(seed);
        List<Frame> frames = Stream.generate(random::frame).limit(200).toList();
        int spared = 0;
        for (int i = 0; i < Integer.getInteger("queries", 6); i++) {
            String gsql = random.query("time / 4000000000");
            Outcome host = run(Offload.NONE, filter, gsql, frames);
            for (Offload mode : List.of(Offload.KERNEL, Offload.XDP, Offload.SIM)) {
                Outcome offloaded = run(mode, filter, gsql, frames);
                assertThat(offloaded.rows).as(mode + " " + gsql).isEqualTo(host.rows);
                assertThat(offloaded.summary.bytes()).isEqualTo(host.summary.bytes());
                spared += offloaded.summary.packetsToHost() < host.summary.packets() ? 1 : 0;
            }
        }
        assertThat(spared).isGreaterThan(8);
    }

    /** A table that is full most of the time, windows that close, and programs that change, all under traffic. */
    @ParameterizedTest
    @EnumSource(names = {"KERNEL", "XDP"})
    void noPacketIsLostOrDoubledByADrainASwapOrAChange(Offload mode) throws Exception {
        long sent = 0;
        try (Server server = start(mode);
                Sender sender = hosts.sender("test0")) {
            server.submit("DEFINE { query_name q; aggregate_slots 1100; } " + PER_SECOND, Map.of());
            server.submit(
                    "DEFINE { query_name eras; } PARAM { era int = 0; }"
                            + " SELECT count(*) AS n, sum($era) AS total, max($era) AS era, min($era) AS"
                            + " least FROM UDP GROUP BY time/60, $era",
                    Map.of());
            FutureTask<Void> changes = new FutureTask<>(() -> {
                for (int era = 1; era <= 10; era++) {
                    String passing = server.submit("SELECT max(ttl) FROM IP GROUP BY time/5, destPort", Map.of());
                    Thread.sleep(100);
                    server.set("eras", Map.of("era", Integer.toString(era)));
                    Thread.sleep(100);
                    server.drop(passing);
                }
                return null;
            });
            new Thread(changes).start();
            for (; !changes.isDone() && sent < 10_000_000; sent += 200) {
                sender.flood(200, 1200);
                LockSupport.parkNanos(200_000);
            }
            changes.get();
            assertThat(server.stats().packetsToHost()).isBetween(1L, sent * 2 / 3);
            assertThat(server.stats().totals().evictions).isPositive();
        }
        assertThat(Live.total(state, "SELECT sum(n) FROM journal(q)"))
                .isEqualTo(sent)
                .isEqualTo(Live.total(state, "SELECT sum(n) FROM journal(eras) WHERE total = n * era AND era = least"))
                .isEqualTo(Live.total(state, "SELECT sum(packets) FROM journal(CaptureStats) WHERE iface = 'test0'"));
        assertThat(Live.total(state, "SELECT count(DISTINCT era) FROM journal(eras)"))
                .isEqualTo(11);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "XDP"})
    void aWindowHasTheTimeOfCaptureAndClosesAlsoOnALinkThatIsMadeAnew(Offload mode) throws Exception {
        try (Server server = start(mode)) {
            Watch watch = server.watch(server.submit(PER_SECOND, Map.of()), From.NOW);
            for (int round = 0; round < 2; round++) {
                long before = System.currentTimeMillis() / 1000;
                try (Sender sender = hosts.sender("test0")) {
                    sender.flood(1, 1);
                }
                long after = System.currentTimeMillis() / 1000;
                List<Long> times = new ArrayList<>();
                watch.poll(Duration.ofSeconds(30), row -> times.add(row.getLong("time")));
                assertThat(times).singleElement().matches(time -> time >= before && time <= after);
                if (round == 0) {
                    TestHosts.run("ip link delete test0");
                    hosts.connect("test0");
                    Thread.sleep(2000);
                }
            }
            assertThat(server.stats())
                    .extracting(Summary::packets, Summary::packetsToHost)
                    .containsExactly(2L, 0L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "KERNEL"})
    void aRenamedInterfaceHasEachNameInItsTime(Offload mode) throws Exception {
        Source any = Source.interfaces(List.of("any")).withOffload(mode);
        Settings settings = Settings.defaults().withSlack(Duration.ofMillis(100));
        try (Server server = Server.start(any, state, settings, _ -> {});
                Sender sender = hosts.sender("test0")) {
            server.submit(
                    "DEFINE { query_name q; } SELECT iface, count(*) FROM UDP GROUP BY time/4000000000, iface",
                    Map.of());
            sender.flood(2, 1);
            Await.until(() -> server.stats().packets() == 2);
            for (String change : List.of("test0 down", "test0 name uplink", "uplink up")) {
                TestHosts.run("ip link set " + change);
            }
            Thread.sleep(2000);
            sender.flood(3, 1);
        }
        assertThat(Live.history(state, "SELECT * FROM journal(q)")).isEqualTo("test0,2 uplink,3");
    }

    @Test
    void aLargeTableOfAQueryWithFewGroupsAndLittleMemoryLosesNothing() throws Exception {
        String gsql = "DEFINE { query_name q; } SELECT count(*) AS n FROM IP"
                + " GROUP BY time/4000000000, CUBE(is_private(srcIP), destIP, destPort, ttl)";
        try (Server server = start(Offload.KERNEL);
                Sender sender = hosts.sender("test0")) {
            server.submit(
                    List.of(Script.of(gsql)),
                    Map.of(),
                    new Limits(16 << 20, Limits.DEFAULTS.quotaBytes(), Limits.DEFAULTS.retention()));
            sender.flood(300_000, 300_000);
        }
        assertThat(Live.total(state, "SELECT max(n) FROM journal(q)")).isEqualTo(300_000);
    }

    @Test
    void theKernelLeavesTheHostsTrafficAloneAndXdpIsRefusedWhereThereIsAny() throws IOException {
        TestHosts.run("ip address add 192.0.2.1/24 dev test0");
        hosts.onPeer(() -> TestHosts.run("ip address add 192.0.2.2/24 dev test0"));
        String gsql = "SELECT direction, sum(data_length) FROM UDP GROUP BY direction";
        List<String> rows = Live.rows(
                Source.interfaces(List.of("any")).withOffload(Offload.KERNEL), Settings.defaults(), gsql, () -> {
                    try (var own = new DatagramSocket(5000);
                            DatagramSocket peer = hosts.onPeer(DatagramSocket::new)) {
                        DatagramPacket packet =
                                new DatagramPacket(new byte[7], 7, new InetSocketAddress("192.0.2.1", 5000));
                        peer.send(packet);
                        own.receive(packet);
                        own.send(packet);
                        peer.receive(packet);
                        return 0;
                    }
                });
        assertThat(rows).containsExactly("[in, 7]", "[out, 7]");
        Invocation refused = Invocation.of("run", "-i", "test0", "--offload", "xdp", "-e", PER_SECOND);
        assertThat(refused.err()).contains("test0 has the address 192.0.2.1");
        assertThat(refused.status()).isEqualTo(2);
    }

    @Test
    void xdpLeavesAnInterfaceThatGetsAnAddress() throws Exception {
        try (Server server = start(Offload.XDP)) {
            assertThat(TestHosts.run("ip link show test0")).contains("prog/xdp");
            TestHosts.run("ip address add 192.0.2.1/24 dev test0");
            Await.until(() -> server.stats().problems().toString().contains("has the address"));
            assertThat(TestHosts.run("ip link show test0")).doesNotContain("prog/xdp");
        }
    }

    @Test
    void nothingStaysAttachedAfterAnExitOrAKill() throws Exception {
        run(Offload.XDP, null, PER_SECOND, List.of());
        assertThat(TestHosts.run("ip link show test0")).doesNotContain("prog/xdp");
        try (Child child = Child.of("run", "-i", "test0", "--offload", "xdp", "-e", PER_SECOND)
                .ready()) {
            assertThat(TestHosts.run("ip link show test0")).contains("prog/xdp");
            child.signal("KILL");
            child.status();
            assertThat(TestHosts.run("ip link show test0")).doesNotContain("prog/xdp");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'+net_raw', auto, 0, Read 10 packets",
        "'+net_raw', kernel, 1, without the capabilities CAP_BPF",
        "'+net_raw,+bpf,+perfmon', auto, 0, 0 of 10 packets reached the host"
    })
    void autoUsesTheKernelWherePermitted(String capabilities, String mode, int status, String message)
            throws Exception {
        Prerequisites.tool("setpriv");
        List<String> limited = List.of("setpriv", "--bounding-set=-all," + capabilities);
        try (Child child = new Child(limited, "run", "-i", "test0", "--offload", mode, "-e", PER_SECOND);
                Sender sender = hosts.sender("test0")) {
            if (status == 0) {
                child.ready();
                sender.flood(10, 1);
                child.signal("INT");
            }
            assertThat(child.status()).isEqualTo(status);
            assertThat(String.join("\n", child.err)).contains(message);
        }
    }

    private Server start(Offload mode) throws IOException {
        return Server.start(
                Source.interfaces(List.of("test0")).withOffload(mode),
                state,
                Settings.defaults().withThreads(2),
                _ -> {});
    }

    private Outcome run(Offload mode, String filter, String gsql, List<Frame> frames) throws IOException {
        Source source = Source.interfaces(List.of("test0")).withOffload(mode).withBufferBytes(2 << 20);
        List<String> rows = new ArrayList<>();
        try (Tapscope tapscope =
                        Tapscope.open(filter == null ? source : source.withFilter(filter), Settings.defaults());
                Sender sender = hosts.sender("test0")) {
            tapscope.add(gsql).subscribe(row -> rows.add(row.toString()));
            tapscope.whenReady(() -> assertThatCode(() -> {
                        for (Frame frame : frames) {
                            sender.send(frame);
                        }
                    })
                    .doesNotThrowAnyException());
            return new Outcome(rows, tapscope.run(Duration.ZERO));
        }
    }
}
