package io.tapscope.cluster.demo;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** One Kafka broker that is its own KRaft controller, in a process of its own and on loopback. */
public final class Broker implements AutoCloseable {
    private static final long LONGEST_START_SECONDS = 90;

    private final Path settings;
    private final Path log;
    private final int port;
    private @Nullable Process process;

    /** Its data and its log go below the directory. */
    public Broker(Path directory) throws IOException {
        settings = directory.resolve("broker.properties");
        log = directory.resolve("broker.log");
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        try (ServerSocket clients = new ServerSocket(0, 1, loopback);
                ServerSocket controller = new ServerSocket(0, 1, loopback)) {
            port = clients.getLocalPort();
            Files.writeString(settings, """
                    process.roles=broker,controller
                    node.id=1
                    listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
                    controller.listener.names=CONTROLLER
                    controller.quorum.voters=1@127.0.0.1:%2$d
                    log.dirs=%3$s
                    broker.heartbeat.interval.ms=250
                    broker.session.timeout.ms=3000
                    group.initial.rebalance.delay.ms=0
                    offsets.topic.num.partitions=1
                    offsets.topic.replication.factor=1
                    transaction.state.log.num.partitions=1
                    transaction.state.log.replication.factor=1
                    transaction.state.log.min.isr=1
                    """.formatted(
                            port,
                            controller.getLocalPort(),
                            directory.resolve("kafka").toString().replace("\\", "\\\\")));
        }
    }

    /** The broker's process: formats its storage unless that is done, and serves. */
    public static void main(String[] args) {
        // It ends with the process that started it, even if that is killed.
        var _ = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(0));
        String cluster = new Uuid(1, 1).toString();
        StorageTool.execute(new String[] {"format", "--ignore-formatted", "-t", cluster, "-c", args[0]}, System.out);
        Kafka.main(args);
    }

    /** As a destination or an input names it, without a topic. */
    public String address() {
        return "kafka://127.0.0.1:" + port;
    }

    /** Starts it, or starts it again with the data that it had. It answers some seconds later. */
    public Broker start() throws IOException {
        process = Jvm.start(
                Jvm.command(
                        List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", Broker.class.getName(), settings.toString())),
                log);
        return this;
    }

    Process process() {
        return requireNonNull(process);
    }

    public void awaitReady() throws IOException, InterruptedException {
        try (Admin admin = Admin.create(KafkaPlace.parse(address()).clientProperties())) {
            admin.listTopics().names().get(LONGEST_START_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException silent) {
            throw new IOException("the broker did not start: " + Files.readString(log), silent);
        }
    }

    /** Whether a tap has written to its topic that its input has ended. False if that cannot be found out. */
    public boolean holdsEnd(String topic) {
        Map<String, Object> properties = Map.of("bootstrap.servers", "127.0.0.1:" + port);
        try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            if (!consumer.listTopics().containsKey(topic)) {
                return false;
            }
            TopicPartition partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            while (consumer.position(partition)
                    < consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L)) {
                for (var record : consumer.poll(Duration.ofMillis(100))) {
                    if (MessageFormat.clockOf(record.value()) == Message.Beat.ENDED) {
                        return true;
                    }
                }
            }
            return false;
        } catch (KafkaException silent) {
            return false;
        }
    }

    /** Kills it without warning. */
    @Override
    public void close() {
        if (process != null) {
            Jvm.kill(process);
        }
    }
}
