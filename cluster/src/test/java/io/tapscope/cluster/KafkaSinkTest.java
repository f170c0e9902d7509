package io.tapscope.cluster;

import static io.tapscope.cluster.KafkaRig.tapscope;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.Main;
import io.tapscope.cluster.KafkaRig.Outcome;
import io.tapscope.cluster.demo.Broker;
import io.tapscope.cluster.demo.Jvm;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class KafkaSinkTest {
    private static final String PACKETS = "SELECT timestamp, srcIP, destPort, len FROM IP";

    @TempDir
    static Path directory;

    private static KafkaRig kafka;
    private static Path trace;
    private static Path schema;

    @BeforeAll
    static void prepare() throws Exception {
        kafka = new KafkaRig();
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 20_000, 1);
        schema = Files.writeString(directory.resolve("log.schema"), "STREAM Log { uint time (increasing); string s; }");
    }

    @Test
    void aTapThatFailsOnABadLineHasStillEndedItsInput() throws Exception {
        Path log = Files.writeString(directory.resolve("bad.csv"), "1,a\nbad\n2,b\n");
        String sink = "cluster:" + kafka.address + "/damaged,tap=a";
        String gsql = "DEFINE { query_name q; } SELECT count(*) FROM Log";
        assertThat(tapscope("run", "--schema", schema, "-r", log, "--sink", sink, "-e", gsql)
                        .status())
                .isEqualTo(1);
        kafka.create("damaged.q.from.b", 1, Map.of());

        Broker broker = SharedBroker.get();
        assertThat(Stream.of("a", "b", "c").map(tap -> broker.holdsEnd("damaged.q.from." + tap)))
                .containsExactly(true, false, false);
    }

    @Test
    void recordsAreTheLinesOfJsonInOrderAndAnotherRunReadsThemBack() throws Exception {
        String topic = kafka.create("sink-rows", 3, Map.of());
        assertThat(tapscope("run", "-r", trace, "--sink", "kafka:" + topic, "-e", PACKETS)
                        .rows())
                .isEmpty();

        List<String> rows =
                tapscope("run", "-r", trace, "--format", "json", "-e", PACKETS).rows();
        List<ConsumerRecord<String, String>> records = kafka.records("sink-rows");
        assertThat(records.stream().map(ConsumerRecord::value).toList()).isEqualTo(rows);
        String id = records.getFirst().key().split("-")[0];
        assertThat(records.stream().map(ConsumerRecord::key).toList())
                .isEqualTo(IntStream.range(0, rows.size())
                        .mapToObj(i -> id + "-" + i)
                        .toList());

        assertThat(records.getLast().headers().lastHeader("tapscope-row").value())
                .endsWith(id.getBytes(UTF_8));
        Path seen = Files.writeString(
                directory.resolve("seen.schema"),
                "STREAM Seen { ullong timestamp (increasing); ip srcIP; uint destPort; uint len; }");
        assertThat(tapscope("run", "--schema", seen, "-r", topic, "--format", "json", "-e", "SELECT * FROM Seen")
                        .rows())
                .isEqualTo(rows);
    }

    @Test
    void aRowThatIsTooLargeIsLostAlone() throws Exception {
        String topic = kafka.create("sink-small", 1, Map.of("max.message.bytes", "2000"));
        byte[] noise = new byte[10_000];
        new Random(1).nextBytes(noise);
        Path feed = Files.writeString(
                directory.resolve("large.csv"), "1,a\n2," + HexFormat.of().formatHex(noise) + "\n3,c\n");

        Outcome outcome =
                tapscope("run", "--schema", schema, "-r", feed, "--sink", "kafka:" + topic, "-e", "SELECT s FROM Log");
        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("1 is lost", "max.message.bytes");
        assertThat(kafka.values("sink-small")).containsExactly("{\"s\":\"a\"}", "{\"s\":\"c\"}");
    }

    @Test
    void failuresNameTheirCauseButNoPlace() throws IOException {
        Path wrong = Files.writeString(directory.resolve("secret.properties"), "security.protocol=secret");
        try (ServerSocket silent = KafkaRig.silentBroker()) {
            Map.of(
                            "kafka://127.0.0.1:" + silent.getLocalPort() + ",wait=1s", "the broker does not answer",
                            kafka.address + "?config=" + wrong, "refuses the properties",
                            kafka.address + "?config=" + wrong + ".gone", "is missing or cannot be read")
                    .forEach((place, cause) -> {
                        Outcome outcome = tapscope("run", "-r", trace, "--sink", "kafka:" + place, "-e", PACKETS);
                        assertThat(outcome.status()).isOne();
                        assertThat(outcome.err()).contains(cause).doesNotContain("127.0.0.1", "secret");
                    });
        }
    }

    @Test
    void aServerCatchesUpAfterTheBrokerAndThenItselfWereKilled() throws Exception {
        Path queries = Files.createDirectory(directory.resolve("queries"));
        Files.writeString(
                queries.resolve("q.gsql"), "DEFINE { query_name outage; sink 'kafka:bus'; } SELECT s FROM Log");
        Path log = directory.resolve("server.log");
        Path state = directory.resolve("state");
        List<String> serve = Jvm.command(List.of(
                "-XX:TieredStopAtLevel=1",
                Main.class.getName(),
                "serve",
                "--state=" + state,
                "--schema=" + schema,
                "--queries=" + queries,
                "--destination=bus=" + kafka.address,
                "--slack=0s",
                "-r",
                "/dev/stdin"));
        Broker broker = SharedBroker.get();
        Process server = Jvm.start(serve, log);
        try {
            // A row waits for the clock, which only two later ones move.
            feed(server, "1,a\n2,b\n3,c\n");
            Await.until(() ->
                    kafka.topics().contains("outage") && !kafka.values("outage").isEmpty());
            broker.close();
            try {
                feed(server, "4,d\n5,e\n6,f\n");
                Await.until(() ->
                        Files.readString(log).contains("will catch up from the journal: the broker does not answer"));
                Jvm.kill(server);
                server = Jvm.start(serve, log);
            } finally {
                SharedBroker.restart();
            }
            Await.until(() -> kafka.values("outage").contains("{\"s\":\"d\"}"));
        } finally {
            Jvm.kill(server);
        }
        assertThat(kafka.records("outage").stream()
                        .map(record -> record.key() + record.value())
                        .distinct())
                .map(record -> record.replaceAll("^\\w+-|\\W", ""))
                .startsWith("0sa", "1sb", "2sc", "3sd");
        assertThat(Files.readString(log)).doesNotContain("127.0.0.1");
    }

    private static void feed(Process server, String lines) throws IOException {
        server.getOutputStream().write(lines.getBytes(UTF_8));
        server.getOutputStream().flush();
    }
}
