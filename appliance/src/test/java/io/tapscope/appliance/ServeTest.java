package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Dialogue;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The server and its commands as processes, with the signals, disks and privileges that they meet. */
@Timeout(90)
class ServeTest {
    private static final String PORTS = "SELECT srcPort FROM UDP";

    @TempDir
    Path directory;

    private Path state;
    private TestHosts hosts;
    private Sender sender;

    @BeforeEach
    void connect() throws IOException {
        state = directory.resolve("a-name-too-long-for-a-socket-address".repeat(3));
        hosts = Live.hosts("test0");
        sender = hosts.sender("test0");
    }

    @AfterEach
    void disconnect() throws IOException {
        if (hosts != null) {
            sender.close();
            hosts.close();
        }
    }

    @Test
    void anOperatorSubmitsChangesWatchesAndDrops() throws Exception {
        assertThat(Invocation.of("interfaces").rows()).containsPattern("(?m)^test0 +up");
        assertThat(control("list").err()).contains("no server is running");
        try (Child server = serve()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
                    .isEqualTo("rwx------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state.resolve("control"))))
                    .isEqualTo("rw-------");
            assertThat(control(
                                    "submit",
                                    "--name",
                                    "q",
                                    "--param",
                                    "port=1",
                                    "-e",
                                    "PARAM { port ushort; } " + PORTS + " WHERE destPort = $port")
                            .rows())
                    .isEqualTo("q\n");
            assertThat(control("submit", "-e", "SELECT srcPort * 2 AS twice FROM q")
                            .rows())
                    .isEqualTo("query2\n");
            try (Child watch = Child.of(
                    "watch", "query2", "--state", state, "--from", "start", "--format", "json", "--positions")) {
                send(5, 1);
                assertThat(control("set", "q", "port=70000"))
                        .extracting(Invocation::status)
                        .isEqualTo(2);
                control("set", "q", "port=2").rows();
                send(6, 1);
                send(7, 2);
                Await.until(() -> watch.out.size() == 2);
                JsonObject listed = JsonParser.parseString(control("list", "--format", "json")
                                .rows()
                                .lines()
                                .findFirst()
                                .orElseThrow())
                        .getAsJsonObject();
                assertThat(listed.get("parameters") + " " + listed.get("consumers"))
                        .isEqualTo("{\"port\":\"2\"} [\"query2\"]");
                assertThat(control("list").rows()).containsPattern("q +running +2 .* query2 +port=2 +SELECT srcPort");
                // The kernel has filtered one packet, and its count comes when that second has closed.
                Await.until(() -> control("stats").rows().startsWith("Captured 3 packets"));
                assertThat(control("stats", "q", "--format", "json").rows())
                        .contains("\"packets\":3,", "\"latency_nanos\"", "\"ring_fill\"")
                        .doesNotContain("\"query2#");
                assertThat(control("stats").rows()).containsPattern("q#1 +low +2 +2 ");
                assertThat(control("peek", "query2").err()).contains("has no window");
                assertThat(control("drop", "q").err()).contains("q is read by query2");
                assertThat(control("watch", "q", "--from", "noon").err()).contains("--from takes start");
                control("drop", "query2").rows();
                assertThat(watch.status()).isZero();
                assertThat(watch.out).containsExactly("{\"position\":0,\"twice\":10}", "{\"position\":1,\"twice\":14}");
            }
            server.signal("TERM");
            assertThat(server.status()).isZero();
            assertThat(server.err).hasSize(2);
        }
    }

    @Test
    void afterKillNineEveryDeliveredRowIsThereAndAWatchGoesOnWhereItStopped() throws Exception {
        List<String> delivered;
        String resume;
        try (Child server = serve()) {
            control("submit", "--name", "q", "-e", "SELECT timestamp, srcIP FROM UDP")
                    .rows();
            control("submit", "--name", "hours", "-e", "SELECT count(*) FROM UDP GROUP BY time/3600")
                    .rows();
            try (Child watch = Child.of("watch", "q", "--state", state, "--from", "0")) {
                for (int burst = 0; watch.out.size() < 2000 && burst < 20_000; burst++) {
                    sender.flood(3, 100);
                    Thread.sleep(2);
                }
                server.signal("KILL");
                assertThat(watch.status()).isEqualTo(1);
                delivered = new ArrayList<>(watch.out);
                resume = watch.err.getLast().replace("tapscope: the server went away; go on with --from ", "");
            }
        }
        try (Child server = serve();
                Child watch = Child.of("watch", "q", "--state", state, "--from", resume)) {
            send(1, 1);
            Await.until(() -> watch.out.stream().anyMatch(line -> line.endsWith(",10.0.0.1")));
            watch.signal("INT");
            assertThat(watch.status()).isZero();
            delivered.addAll(watch.out.subList(1, watch.out.size()));
            assertThat(watch.err).containsExactly("tapscope: stopped; go on with --from " + (delivered.size() - 1));
            assertThat(Invocation.of("run", "--state", state, "-e", "SELECT * FROM journal(q)")
                            .rows()
                            .lines())
                    .isEqualTo(delivered);
            server.signal("INT");
            assertThat(server.status()).isZero();
        }
        assertThat(Live.total(state, "SELECT count(*) FROM journal(CaptureStats) WHERE partial AND query = 'hours'"))
                .isGreaterThan(1);
    }

    @Test
    void packetsThatWaitThroughAPauseAreNotLateAndWhatOverflowsIsCountedInItsSeconds() throws Exception {
        long pausedAt;
        try (Child server = serve("--buffer", "4m", "--offload", "none")) {
            control("submit", "--name", "q", "-e", "SELECT time, count(*) AS n FROM IP GROUP BY time")
                    .rows();
            control("submit", "--name", "flows", "-e", "SELECT packets FROM Flows(IP, 5, 60) WHERE protocol = 6")
                    .rows();
            List<Frame> handshake = new Dialogue(Talk.CLIENT, 1000, Talk.SERVER, 80, 0).open();
            sender.send(handshake.get(0).ethernet());
            // A peek returns once the SYN has been read.
            assertThat(control("peek", "q").status()).isZero();
            server.signal("STOP");
            pausedAt = Instant.now().getEpochSecond();
            sender.send(handshake.get(1).ethernet());
            Thread.sleep(3000);
            sender.flood(200_000, 100);
            Thread.sleep(4000);
            server.signal("CONT");
            Await.until(() -> Live.total(state, "SELECT count(*) FROM journal(q)") > 1);
            send(3, 1);
            server.signal("TERM");
            assertThat(server.status()).isZero();
        }
        assertThat(Live.history(state, "SELECT packets FROM journal(flows)")).isEqualTo("2");
        long drops = Live.total(state, "SELECT sum(kernel_drops) FROM journal(CaptureStats)");
        assertThat(drops).isPositive().isEqualTo(200_003 - Live.total(state, "SELECT sum(n) FROM journal(q)"));
        assertThat(Live.total(state, "SELECT sum(late) FROM journal(CaptureStats)"))
                .isZero();
        assertThat(Live.total(
                        state,
                        "SELECT count(*) FROM journal(CaptureStats) WHERE kernel_drops > 0 AND time - " + pausedAt
                                + " IN (3, 4)"))
                .isEqualTo(2);
    }

    @Test
    void aFullDiskStopsTheJournalButNeitherCaptureNorSubscribers() throws Exception {
        Path disk = Files.createDirectory(directory.resolve("disk"));
        state = disk.resolve("state");
        TestHosts.run("mount -t tmpfs -o size=16m tmpfs " + disk);
        try (Child server = serve()) {
            control("submit", "--name", "q", "-e", PORTS).rows();
            control("submit", "--name", "other", "-e", PORTS).rows();
            try (Child watch = Child.of("watch", "q", "--state", state, "--from", "0")) {
                send(1, 1);
                Await.until(() -> watch.out.size() == 2);
                new ProcessBuilder("cp", "/dev/zero", disk.resolve("filler").toString())
                        .start()
                        .waitFor();
                send(2, 1);
                Await.until(() -> watch.out.size() == 3);
                assertThat(server.err)
                        .anyMatch(line -> line.contains("the journal of q stops at position 1: the disk is full"));
                assertThat(control("list").rows()).contains("q is not being journaled: the disk is full");
                assertThat(control("submit", "-e", PORTS).err()).contains("No space left on device");
                control("drop", "other").rows();
                Files.delete(disk.resolve("filler"));
                send(3, 1);
                Await.until(() -> watch.out.size() == 4);
                assertThat(watch.out).containsExactly("srcPort", "1", "2", "3");
                server.signal("KILL");
            }
            server.status();
            try (Child _ = serve();
                    Child watch = Child.of("watch", "q", "--state", state, "--from", "0")) {
                Await.until(() -> watch.out.size() == 3);
                assertThat(control("list").rows()).doesNotContain("\nother", "\nquery");
                control("drop", "q").rows();
                assertThat(watch.status()).isEqualTo(3);
                assertThat(watch.out).containsExactly("srcPort", "1", "3");
                assertThat(watch.err).singleElement().asString().contains("a gap: rows 1 to 1 of q");
            }
        } finally {
            TestHosts.run("umount -l " + disk);
        }
    }

    @Test
    void aStoppedSubscriberHoldsUpNobodyAndItsLossIsCounted() throws Exception {
        try (Child server = serve()) {
            control("submit", "--name", "q", "--quota", "1m", "-e", "SELECT timestamp, srcIP FROM UDP")
                    .rows();
            control("submit", "--name", "counts", "-e", "SELECT time, count(*) AS n FROM UDP GROUP BY time")
                    .rows();
            try (Child watch = Child.of("watch", "q", "--state", state)) {
                Await.until(() -> watch.out.size() == 1);
                watch.signal("STOP");
                sender.flood(200_000, 100);
                Await.until(() -> Live.history(state, "SELECT sum(n) FROM journal(counts)")
                                .equals("200000")
                        && Live.total(state, "SELECT sum(subscriber_drops) FROM journal(CaptureStats)") > 100_000);
                assertThat(control("stats").rows()).contains("Subscribers of q missed");
                server.signal("TERM");
                assertThat(server.status()).isZero();
            }
        }
    }

    @Test
    void controlCFlushesTheOpenWindowsOfALiveRunAndOfAPipe() throws Exception {
        String hourly = "SELECT count(*) AS n FROM UDP GROUP BY time/100000000";
        try (Child live = Child.of("run", "-i", "test0", "-e", hourly).ready();
                Child piped = Child.of("run", "-r", "-", "-e", hourly);
                var pipe = new PcapWriter(
                        piped.process.getOutputStream(), ByteOrder.BIG_ENDIAN, true, PcapWriter.ETHERNET, 100)) {
            sender.flood(7, 1);
            for (int second = 1; second <= 7; second++) {
                pipe.write(second * 1_000_000_000L, Live.datagram(1, 1).ethernet());
            }
            pipe.flush();
            Await.until(() -> piped.out.size() == 1);
            for (Child run : List.of(live, piped)) {
                run.signal("INT");
                assertThat(run.status()).isZero();
                assertThat(run.out).containsExactly("n", "7");
            }
        }
        assertThat(Invocation.of("run", "-i", "test0", "-e", "SELECT count(*) FROM IP")
                        .err())
                .contains("end the run with --duration");
        assertThat(Invocation.of("run", "-i", "test0", "--duration", "50ms", "-e", "SELECT count(*) FROM IP")
                        .rows())
                .isEqualTo("Cnt\n0\n");
        assertThat(Invocation.of("run", "-i", "tset0", "-e", hourly).err())
                .contains("there is no interface tset0; the interfaces are lo, test0");
    }

    @Test
    void theCapabilityThatTheErrorNamesIsEnough() throws Exception {
        Prerequisites.tool("setpriv");
        // The second capability only lets this user read the class path, which may lie in root's home.
        String user = "setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=%1$s --ambient-caps=%1$s";
        Object[] run = {"run", "-i", "test0", "--threads", "2", "-e", "SELECT srcPort FROM UDP LIMIT 1"};
        try (Child refused =
                new Child(List.of(user.formatted("+dac_read_search").split(" ")), run)) {
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.err.toString())
                    .contains("CAP_NET_RAW", "setpriv --reuid=65534 --regid=65534", "--ambient-caps=+net_raw");
        }
        try (Child allowed =
                new Child(List.of(user.formatted("+dac_read_search,+net_raw").split(" ")), run).ready()) {
            send(42, 1);
            assertThat(allowed.status()).isZero();
            assertThat(allowed.out).containsExactly("srcPort", "42");
        }
    }

    private Child serve(Object... options) throws Exception {
        return Child.of(Stream.concat(
                                Stream.of("serve", "-i", "test0", "--slack", "200ms", "--state", state),
                                Stream.of(options))
                        .toArray())
                .ready();
    }

    private Invocation control(Object... words) {
        return Invocation.of(
                Stream.concat(Stream.of(words), Stream.of("--state", state)).toArray());
    }

    private void send(int sourcePort, int destinationPort) throws IOException {
        sender.send(Live.datagram(sourcePort, destinationPort).ethernet());
    }
}
