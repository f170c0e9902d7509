package io.tapscope.appliance.kafka;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;

/** Creates the topics that Tapscope writes. */
public final class Topics {
    public static final int MAX_RECORD_BYTES = 8 << 20;

    private Topics() {}

    /**
     * Each has one partition, the broker's default replication, and records of {@link #MAX_RECORD_BYTES} unless the
     * {@code topicConfig} says otherwise. One that exists is left as it is. A refusal is no failure, since a user who
     * may not create a topic may still write it.
     */
    public static void create(
            KafkaPlace place, Collection<String> topics, Map<String, String> topicConfig, Duration patience)
            throws IOException {
        Map<String, String> config = new HashMap<>(topicConfig);
        config.putIfAbsent(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(MAX_RECORD_BYTES));
        List<NewTopic> wanted = topics.stream()
                .map(topic -> new NewTopic(topic, Optional.of(1), Optional.empty()).configs(config))
                .toList();
        CreateTopicsOptions options =
                new CreateTopicsOptions().timeoutMs(Math.clamp(patience.toMillis(), 1, Integer.MAX_VALUE));
        Admin admin = Clients.open(place, Map.of(), Admin::create);
        try {
            for (KafkaFuture<Void> creation :
                    admin.createTopics(wanted, options).values().values()) {
                await(creation);
            }
        } finally {
            Clients.closeInBackground(() -> admin.close(Duration.ZERO));
        }
    }

    private static void await(KafkaFuture<Void> creation) throws IOException {
        try {
            creation.get();
        } catch (InterruptedException interrupted) {
            throw Clients.failure(interrupted);
        } catch (ExecutionException failed) {
            Throwable cause = requireNonNullElse(failed.getCause(), failed);
            if (cause instanceof TimeoutException
                    || cause instanceof AuthenticationException
                    || cause instanceof InvalidTopicException) {
                throw Clients.failure(cause);
            }
        }
    }
}
