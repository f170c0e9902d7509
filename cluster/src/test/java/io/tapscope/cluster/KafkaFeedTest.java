package io.tapscope.cluster;

import static io.tapscope.cluster.KafkaRig.tapscope;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.kafka.Repeats;
import io.tapscope.appliance.kafka.TopicFeed;
import io.tapscope.cluster.KafkaRig.Outcome;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.sink.Sink;
import io.tapscope.traffic.Await;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class KafkaFeedTest {
    private static final String SCHEMA = "STREAM Log { uint time (increasing); string s; }";
    private static final String COUNTS = "SELECT tb, count(*) AS n FROM Log GROUP BY time/1000 AS tb";
    private static final String ROWS = "SELECT time, s FROM Log";

    @TempDir
    static Path directory;

    private static KafkaRig kafka;
    private static Path schema;

    @BeforeAll
    static void prepare() throws Exception {
        kafka = new KafkaRig();
        schema = Files.writeString(directory.resolve("log.schema"), SCHEMA);
    }

    @Test
    void aRunIsExactWhateverTheOrderOfRowsAndPartitions() throws Exception {
        String topic = kafka.create("feed-shuffled", 4, Map.of());
        try (var producer = producer(Map.of())) {
            for (int i = 0; i < 6000; i++) {
                var _ = producer.send(new ProducerRecord<>("feed-shuffled", i % 3, null, i * 7 % 3000 + ",x"));
            }
        }
        assertThat(tapscope("run", "--schema", schema, "-r", "Log=" + topic, "-e", COUNTS)
                        .rows())
                .containsExactly("tb,n", "0,2000", "1,2000", "2,2000");
    }

    @Test
    void aBadRecordIsReportedWithItsOffsetAndSpoilsNoOther() throws Exception {
        String topic = kafka.create("feed-bad", 1, Map.of());
        send(
                "feed-bad",
                "nonsense",
                "{\"time\":1,\"s\":\"a\"}\n",
                null,
                "{\"time\":2,",
                "3,\"open",
                "4,d",
                "5,e\n6,f",
                "",
                "7,g");

        Outcome outcome = tapscope("run", "--schema", schema, "-r", topic, "-q", "-e", ROWS);
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out().lines()).containsExactly("time,s", "1,a", "4,d", "7,g");
        assertThat(outcome.err().lines())
                .hasSize(4)
                .allMatch(line -> line.startsWith("tapscope: topic feed-bad: partition 0, "));
        assertThat(outcome.err())
                .contains(
                        "offset 0, column 1",
                        "offset 4: a quote is never closed",
                        "offset 6: this record has a line break")
                .containsPattern("offset 3, column \\d+: this is not one JSON object");
    }

    @Test
    void onlyCommittedRecordsCount() throws Exception {
        String topic = kafka.create("feed-committed", 1, Map.of());
        try (var producer = producer(Map.of("transactional.id", "feed-committed"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("feed-committed", "1,aborted")).get();
            producer.abortTransaction();
            send("feed-committed", "2,plain");
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("feed-committed", "3,open")).get();
            assertThat(tapscope("run", "--schema", schema, "-r", topic, "-e", ROWS)
                            .rows())
                    .containsExactly("time,s", "2,plain");
            producer.abortTransaction();
        }
    }

    @Test
    void aFollowingRunStartsWithTheNextRecord() throws Exception {
        String topic = kafka.create("feed-followed", 1, Map.of());
        send("feed-followed", "1,old");
        var run = CompletableFuture.supplyAsync(() ->
                tapscope("run", "--schema", schema, "--follow", topic, "-e", ROWS + " LIMIT 1", "--duration", "1s"));
        while (!run.isDone()) {
            send("feed-followed", "2,new");
        }
        assertThat(run.get().rows()).containsExactly("time,s", "2,new");
    }

    @Test
    void aServerMergesPartitionsAndGoesOnWhereItStopped() throws Exception {
        String topic = kafka.create("feed-served", 3, Map.of());
        long now = System.currentTimeMillis();
        try (var producer = producer(Map.of())) {
            // More in each partition than one poll gives.
            for (int i = 0; i < 12_000; i++) {
                var _ = producer.send(new ProducerRecord<>("feed-served", i % 2, now - 12_000 + i, null, i + ",x"));
            }
        }
        Path state = directory.resolve("state");
        assertThat(serve(topic, state, 12_000)).isEmpty();
        send("feed-served", "12000,deleted", "12001,x", "12002,x");
        try (Admin admin = Admin.create(kafka.properties())) {
            admin.deleteRecords(Map.of(new TopicPartition("feed-served", 0), RecordsToDelete.beforeOffset(6001)))
                    .all()
                    .get();
        }
        assertThat(serve(topic, state, 2)).singleElement().asString().contains("partition 0 no longer has offset 6000");

        assertThat(tapscope("run", "--state", state, "-e", "SELECT n FROM journal(counts)")
                        .rows())
                .containsExactlyElementsOf(IntStream.range(0, 14)
                        .mapToObj(i -> i == 0 ? "n" : i == 13 ? "2" : "1000")
                        .toList());
    }

    @Test
    void aRowThatASinkRepeatsCountsOnceAlsoOverARestart() throws Exception {
        String topic = kafka.create("feed-repeated", 1, Map.of());
        Path state = directory.resolve("repeated");
        sendRows("a", 7, 0, 1, 2, 1, 2);
        sendRows("b", 7, 0);
        assertThat(serve(topic, state, 4)).isEmpty();
        sendRows("a", 7, 2, 3);
        // A journal that a power cut has shortened gives a position to another row.
        sendRows("a", 8, 3);
        send("feed-repeated", "1000,last");
        assertThat(serve(topic, state, 3)).isEmpty();

        assertThat(tapscope("run", "--schema", schema, "-r", topic, "-e", COUNTS)
                        .rows())
                .containsExactly("tb,n", "0,6", "1,1");
        assertThat(tapscope("run", "--state", state, "-e", "SELECT n FROM journal(counts)")
                        .rows())
                .containsExactly("n", "4", "2", "1");
    }

    @Test
    void whatIsMissingIsNamedAndNotCreated() throws Exception {
        String absent = kafka.address + "/feed-absent";
        assertThat(tapscope("run", "--schema", schema, "-r", absent, "-e", ROWS))
                .isEqualTo(new Outcome(1, "", "tapscope: topic feed-absent: the broker has no such topic\n"));
        assertThat(kafka.topics()).doesNotContain("feed-absent");
        assertThat(tapscope("run", "-r", absent, "-e", ROWS).err()).contains("describe it with --schema");
        assertThat(tapscope("run", "--schema", schema, "-r", kafka.address, "-e", ROWS)
                        .err())
                .contains("names its topic");
        assertThat(tapscope("run", "--schema", schema, "-r", absent, "-r", schema, "-e", ROWS)
                        .err())
                .contains("cannot be mixed");
        assertThat(tapscope("run", "--schema", schema, "--follow", absent, "--follow", absent, "-e", ROWS)
                        .err())
                .contains("only one topic");
        try (ServerSocket silent = KafkaRig.silentBroker()) {
            KafkaPlace place = KafkaPlace.parse("kafka://127.0.0.1:" + silent.getLocalPort() + "/log");
            assertThatIOException()
                    .isThrownBy(() -> TopicFeed.opener(place, false, directory, Duration.ofMillis(200))
                            .open(false))
                    .withMessage("topic log: the broker does not answer");
        }
    }

    /** Serves until it has read so many rows, and returns what went wrong with its input. */
    private static List<String> serve(String topic, Path state, long rows) throws Exception {
        Source source = Source.topics(List.of(TopicFeed.opener(KafkaPlace.parse(topic), false, state)), false)
                .withSchema(Script.of(SCHEMA));
        List<Script> scripts = List.of(Script.of("DEFINE { query_name counts; } " + COUNTS));
        try (Server server = Server.start(source, state, Settings.defaults(), Sink.Factory.NONE, scripts, _ -> {})) {
            Await.until(() -> server.stats().packets() >= rows);
            return server.stats().problems().stream().map(String::valueOf).toList();
        }
    }

    private static void sendRows(String sink, long clockNanos, int... positions) throws IOException {
        try (var producer = producer(Map.of())) {
            for (int position : positions) {
                var _ = producer.send(new ProducerRecord<>(
                        "feed-repeated",
                        0,
                        sink + "-" + position,
                        "1,x",
                        Repeats.headersOf(sink, position, clockNanos)));
            }
        }
    }

    private static void send(String topic, String... values) throws IOException {
        try (var producer = producer(Map.of())) {
            for (String value : values) {
                var _ = producer.send(new ProducerRecord<>(topic, 0, null, value));
            }
        }
    }

    private static KafkaProducer<String, String> producer(Map<String, String> more) throws IOException {
        Map<String, Object> properties = kafka.properties();
        properties.put("max.in.flight.requests.per.connection", 1);
        properties.putAll(more);
        return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
    }
}
