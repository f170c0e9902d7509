package io.tapscope.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.traffic.Await;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The command line and plain Kafka clients, for the tests of the sink and the feed. */
final class KafkaRig {
    record Outcome(int status, String out, String err) {
        List<String> rows() {
            assertThat(status).as(err).isZero();
            return out.lines().toList();
        }
    }

    final String address;

    KafkaRig() throws IOException, InterruptedException {
        address = SharedBroker.get().address();
    }

    static Outcome tapscope(Object... words) {
        return execute(CommandLine::new, words);
    }

    static Outcome cluster(Object... words) {
        return execute(console -> new CommandLine(Main.PROGRAM, console), words);
    }

    private static Outcome execute(Function<Console, CommandLine> program, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console =
                new Console(Path.of("/dev/null"), out, Console.Kind.FILE, new PrintStream(err, true, UTF_8), false);
        int status = program.apply(console)
                .execute(Stream.of(words).map(String::valueOf).toList());
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** It takes connections and never answers. */
    static ServerSocket silentBroker() throws IOException {
        return new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
    }

    Map<String, Object> properties() throws IOException {
        return KafkaPlace.parse(address).clientProperties();
    }

    /** Returns its address. */
    String create(String topic, int partitions, Map<String, String> config) throws Exception {
        try (Admin admin = Admin.create(properties())) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                    .all()
                    .get();
            Await.until(() -> admin.listTopics().names().get().contains(topic));
        }
        return address + "/" + topic;
    }

    Set<String> topics() throws Exception {
        try (Admin admin = Admin.create(properties())) {
            return admin.listTopics().names().get();
        }
    }

    /** Partition by partition. */
    List<ConsumerRecord<String, String>> records(String topic) throws IOException {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        Map<String, Object> properties = properties();
        properties.putAll(Map.of("fetch.max.wait.ms", 10, "isolation.level", "read_committed"));
        try (var consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
            for (int i = 0; i < consumer.partitionsFor(topic).size(); i++) {
                TopicPartition partition = new TopicPartition(topic, i);
                consumer.assign(List.of(partition));
                consumer.seekToBeginning(List.of(partition));
                long end = consumer.endOffsets(List.of(partition)).get(partition);
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                }
            }
        }
        return records;
    }

    List<String> values(String topic) throws IOException {
        return records(topic).stream().map(ConsumerRecord::value).toList();
    }
}
