package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNullElse;

import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.Topics;
import io.tapscope.registry.cluster.MessageFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The job's ends in Kafka. */
final class TapTopics {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ClusterTopics topics;
    private final List<String> from;
    private final List<String> to;
    private final Properties client = new Properties();

    /** Creates the topics that are missing, since a job cannot start to read those. */
    TapTopics(ClusterTopics topics, List<String> taps) throws IOException {
        this.topics = topics;
        from = taps.stream().map(topics::from).toList();
        to = taps.stream().map(topics::to).toList();
        Topics.create(
                topics.place(),
                Stream.of(from, to, List.of(topics.results()))
                        .flatMap(List::stream)
                        .toList(),
                Map.of(),
                PATIENCE);
        client.putAll(topics.place().clientProperties());
    }

    KafkaSource<Parcel> source() {
        return KafkaSource.<Parcel>builder()
                .setProperties(client)
                .setTopics(from)
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setDeserializer(new Reader(from))
                .build();
    }

    /** What is lost of these is asked again. */
    KafkaSink<Parcel> replies() {
        List<String> names = to;
        return KafkaSink.<Parcel>builder()
                .setKafkaProducerConfig(client)
                .setRecordSerializer((parcel, _, _) -> new ProducerRecord<>(names.get(parcel.place()), parcel.bytes()))
                .build();
    }

    /** Each checkpoint commits a transaction. A broker's default allows one to stay open for 15 minutes. */
    KafkaSink<String> results() {
        return KafkaSink.<String>builder()
                .setProperty(
                        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                        String.valueOf(Duration.ofMinutes(15).toMillis()))
                .setProperty(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd")
                .setProperty(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(256 << 10))
                .setKafkaProducerConfig(client)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(topics.results())
                .setRecordSerializer(KafkaRecordSerializationSchema.builder()
                        .setTopic(topics.results())
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build();
    }

    private record Reader(List<String> topics) implements KafkaRecordDeserializationSchema<Parcel> {
        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Parcel> out) {
            out.collect(Parcel.of(topics.indexOf(record.topic()), 0, requireNonNullElse(record.value(), new byte[0])));
        }

        @Override
        public TypeInformation<Parcel> getProducedType() {
            return TypeInformation.of(Parcel.class);
        }
    }

    /**
     * One tap's heartbeats as the watermarks of its topic, which start at 0 so that one that never speaks counts too.
     */
    static final class Heartbeats implements WatermarkGenerator<Parcel> {
        /** Flink adds the allowed drift to it. */
        private static final long ENDED_MILLIS = Long.MAX_VALUE / 2;

        private long millis;

        @Override
        public void onEvent(Parcel parcel, long timestamp, WatermarkOutput output) {
            millis = Math.clamp(ClockedOperator.millisOf(MessageFormat.clockOf(parcel.bytes())), millis, ENDED_MILLIS);
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {
            output.emitWatermark(new Watermark(millis));
        }
    }
}
