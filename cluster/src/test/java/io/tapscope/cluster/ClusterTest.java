package io.tapscope.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.cluster.demo.Jvm;
import io.tapscope.cluster.demo.LocalFlink;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Taps in processes of their own, a real broker and Flink, each of which is killed. */
class ClusterTest {
    /** So long that the clock of an idle pipe, which follows the wall, stays where it is. */
    private static final long TICK_NANOS = 1000_000_000_000L;

    private static final Map<String, String> QUERIES = Map.of(
            "sums", "SELECT tb, srcIP, count(*) n, sum(len) b, first(ttl) t FROM IP GROUP BY time/5 AS tb, srcIP",
            "top", "SELECT tb, srcIP, sum(len) b FROM IP GROUP BY time/10 AS tb, srcIP ORDER BY b DESC LIMIT 3",
            "rtt", """
                    SELECT S.time, S.srcIP, A.timestamp - S.timestamp AS rtt FROM TCP S LEFT JOIN TCP A
                    ON A.srcIP = S.destIP AND A.destPort = S.srcPort AND A.SYN AND A.ACK
                    AND A.time BETWEEN S.time AND S.time + 9 WHERE S.SYN AND NOT S.ACK""");

    @TempDir
    static Path directory;

    private static LocalFlink flink;
    private static KafkaRig kafka;
    private final List<Process> processes = new ArrayList<>();
    private final List<String> expectedFinal = new ArrayList<>();

    @BeforeAll
    static void startFlink() throws Exception {
        flink = new LocalFlink(directory);
        kafka = new KafkaRig();
    }

    @AfterAll
    static void stopFlink() {
        flink.close();
    }

    @AfterEach
    void stopTapsAndJobs() throws Exception {
        processes.forEach(Jvm::kill);
        for (JobStatusMessage job : flink.cluster().listJobs().get()) {
            if (!job.getJobState().isTerminalState()) {
                flink.cluster().cancelJob(job.getJobId()).get();
            }
        }
    }

    @Test
    void theRowsAreThoseOfOneRunThoughATaskTheBrokerAndTheTapsAreKilled() throws Exception {
        List<Path> captures = List.of(directory.resolve("a.pcap"), directory.resolve("b.pcap"));
        Trace.write(captures, 30_000, 3);
        QUERIES.keySet().forEach(name -> submit(named(name, ""), "--only-final"));
        replay(captures, "--speed=3");
        awaitMoreSums();

        MiniCluster cluster = flink.cluster();
        cluster.terminateTaskManager(0).get();
        cluster.startTaskManager();
        awaitMoreSums();

        SharedBroker.get().close();
        SharedBroker.restart();
        awaitMoreSums();

        assertThat(processes).allMatch(Process::isAlive);
        processes.forEach(Jvm::kill);
        processes.clear();
        replay(captures, "--quiet");
        for (String name : QUERIES.keySet()) {
            List<String> expected = KafkaRig.tapscope(
                            "run", "-r", captures.get(0), "-r", captures.get(1), "--format=json", "-e", named(name, ""))
                    .rows();
            Await.until(() -> results(name).size() >= expected.size());
            assertThat(results(name)).as(name).isEqualTo(expected);
        }
        for (Process tap : processes) {
            assertThat(tap.waitFor()).isZero();
        }
    }

    @Test
    void serversPublishFromTheirJournalsAndTakeUpParameters() throws Exception {
        String gsql = "DEFINE { query_name live; } PARAM { least int = 0; most int = 99; }"
                + " SELECT tb, count(*) n FROM UDP WHERE len >= $least GROUP BY time/10000 AS tb HAVING n < $most";
        submit(gsql, "--wait=2s");
        PipedServer a = new PipedServer("a");
        PipedServer b = new PipedServer("b");
        for (PipedServer tap : List.of(a, b)) {
            tap.awaitReady();
            tap.command("submit", "--sink=cluster:hub,tap=" + tap.name, "-e", gsql);
        }
        a.begin(105, 125);
        b.begin(105, 125);
        expectFinal(row(10, 10) + lacks("a,b", false), row(11, 20) + "}");

        a.send(125, 145);
        Await.until(() -> results("live").size() >= 4);
        assertThat(results("live")).endsWith(row(12, 10) + lacks("b", true), row(13, 10) + lacks("b", true));
        b.send(125, 145);
        expectFinal(row(12, 20) + "}", row(13, 20) + "}");

        SharedBroker.get().close();
        a.send(145, 195);
        b.send(145, 165);
        Await.until(() -> KafkaRig.tapscope("run", b.state, "-e", "SELECT sum(tuples) FROM journal(live)")
                .out()
                .endsWith("\n6\n"));
        Jvm.kill(b.process);
        PipedServer again = new PipedServer("b");
        SharedBroker.restart();
        again.awaitReady();
        again.begin(175, 195);
        expectFinal(
                row(14, 20) + "}",
                row(15, 20) + "}",
                row(16, 10) + lacks("b", false),
                row(17, 15) + lacks("b", false),
                row(18, 20) + "}");

        KafkaRig.cluster("set", "--kafka", kafka.address, "--param=least=1000", "--param=most=16", "-e", gsql)
                .rows();
        for (PipedServer tap : List.of(a, again)) {
            Await.until(() -> tap.command("list", "--format=json").toString().contains("\"most\":\"16\""));
        }
        // The taps let 16 packets into the next window, and the cluster then leaves it out.
        a.send(195, 225);
        again.send(195, 225);
        expectFinal(row(20, 10) + "}", row(21, 10) + "}");
    }

    private static String named(String name, String options) {
        return "DEFINE { query_name " + name + "; " + options + " } " + QUERIES.get(name) + ";";
    }

    private static void submit(String gsql, String option) {
        List<String> words = new ArrayList<>(List.of("submit", "--tap=a", "--tap=b", option, "-e", gsql));
        words.addAll(List.of(
                "--kafka=" + kafka.address,
                "--flink=127.0.0.1:" + flink.settings().get("rest.port")));
        flink.settings().forEach((key, value) -> words.addAll(List.of("--setting", key + "=" + value)));
        assertThat(KafkaRig.cluster(words.toArray()).rows())
                .singleElement()
                .asString()
                .matches("[0-9a-f]{32}");
    }

    private void replay(List<Path> captures, String option) throws IOException {
        for (String tap : List.of("a", "b")) {
            String script = QUERIES.keySet().stream()
                    .map(name -> named(name, "sink 'cluster:hub,tap=" + tap + "';"))
                    .collect(joining());
            start(tap, "run", "--read=" + captures.get(tap.equals("a") ? 0 : 1), option, "-e", script);
        }
    }

    private Process start(String tap, String... words) throws IOException {
        List<String> command =
                new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", io.tapscope.appliance.Main.class.getName()));
        command.addAll(List.of(words));
        command.add("--destination=hub=" + kafka.address);
        processes.add(Jvm.start(Jvm.command(command), Path.of("target", "tap-" + tap + ".log")));
        return processes.getLast();
    }

    private static void awaitMoreSums() throws Exception {
        int before = results("sums").size();
        Await.until(() -> results("sums").size() > before);
    }

    private static List<String> results(String query) throws Exception {
        for (JobStatusMessage job : flink.cluster().listJobs().get()) {
            ErrorInfo failure =
                    flink.cluster().getExecutionGraph(job.getJobId()).get().getFailureInfo();
            assertThat(job.getJobState())
                    .as(() -> failure.getExceptionAsString())
                    .isNotEqualTo(JobStatus.FAILED);
        }
        return kafka.values("tapscope." + query + ".results");
    }

    private void expectFinal(String... rows) throws Exception {
        expectedFinal.addAll(List.of(rows));
        Callable<List<String>> finals = () ->
                results("live").stream().filter(row -> !row.endsWith("true}")).toList();
        Await.until(() -> finals.call().size() >= expectedFinal.size());
        assertThat(finals.call()).isEqualTo(expectedFinal);
    }

    private static String row(int window, int count) {
        return "{\"tb\":" + window + ",\"n\":" + count;
    }

    private static String lacks(String taps, boolean provisional) {
        return ",\"_missing\":\"" + taps + "\",\"_provisional\":" + provisional + "}";
    }

    /** A server that reads its standard input, where a packet comes at each tick and every other one is large. */
    private final class PipedServer {
        final String name;
        final Process process;
        final String state;
        private final PcapWriter packets;

        PipedServer(String name) throws IOException {
            this.name = name;
            state = "--state=" + directory.resolve(name);
            process = start(name, "serve", "--read=-", "--slack=500s", state);
            packets = new PcapWriter(process.getOutputStream(), ByteOrder.LITTLE_ENDIAN, true, PcapWriter.ETHERNET, 96);
            packets.flush();
        }

        void awaitReady() throws Exception {
            Await.until(() -> KafkaRig.tapscope("list", state).status() == 0);
        }

        List<String> command(String... words) {
            return KafkaRig.tapscope(
                            Stream.concat(Stream.of(words), Stream.of(state)).toArray())
                    .rows();
        }

        /** A tap vouches for the packets from its first heartbeat on, and a pipe has one for each read. */
        void begin(int from, int to) throws Exception {
            send(from, from + 2);
            Await.until(() -> command("stats", "--format=json").toString().contains("\"packets\":2,"));
            send(from + 2, to);
        }

        void send(int from, int to) throws IOException {
            for (int tick = from; tick < to; tick++) {
                packets.write(
                        tick * TICK_NANOS,
                        Frame.payload(tick % 2 * 1000)
                                .udp(9, 9)
                                .ip("10.0.0.1", "10.0.0.2")
                                .ethernet());
            }
            packets.flush();
        }
    }
}
