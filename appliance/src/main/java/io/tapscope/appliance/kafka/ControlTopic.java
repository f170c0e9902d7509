package io.tapscope.appliance.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the one partition of a topic in which a cluster writes to its taps. */
public final class ControlTopic implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;

    /** Without its {@code history}, it gives what is written from now on. */
    public ControlTopic(KafkaPlace place, String topic, boolean history, Duration patience) throws IOException {
        Topics.create(place, List.of(topic), history ? ClusterTopics.COMPACTED : Map.of(), patience);
        partition = new TopicPartition(topic, 0);
        consumer = Clients.open(
                place,
                Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, history ? "earliest" : "latest"),
                all -> new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
        try {
            consumer.assign(List.of(partition));
            consumer.position(partition, patience);
        } catch (KafkaException failure) {
            close();
            throw Clients.failure(failure);
        }
    }

    /** All records that it knows of by now, or none if none come in this time. */
    public List<ConsumerRecord<byte[], byte[]>> poll(Duration longest) throws IOException {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try {
            do {
                consumer.poll(longest).forEach(records::add);
            } while (!records.isEmpty()
                    && !longest.isZero()
                    && consumer.currentLag(partition).orElse(0) > 0);
        } catch (KafkaException failure) {
            throw Clients.failure(failure);
        }
        return records.stream().filter(record -> record.value() != null).toList();
    }

    @Override
    public void close() {
        Clients.closeInBackground(consumer::close);
    }
}
