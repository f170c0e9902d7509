package io.tapscope.bench;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.kafka.TopicWriter;
import io.tapscope.appliance.kafka.Topics;
import io.tapscope.cluster.demo.Demo;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.rts.Row;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.CloseableIterator;

/**
 * The usual way to the per-source aggregate: each tap writes a record for each packet to Kafka, and Flink's own windows
 * sum them. The records have only the three fields that it needs, and the producers are tuned as Tapscope's are.
 */
public final class RecordPerPacket {
    private static final int RECORD_BYTES = 3 * Long.BYTES + 1 + Integer.BYTES;
    private static final long END_MILLIS = Long.MAX_VALUE / 4;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private RecordPerPacket() {}

    public record Source(byte family, long high, long low) {}

    /** One packet, or the sum of several. */
    public record Total(long millis, Source source, long packets, long bytes) {
        Total plus(Total other) {
            return new Total(millis, source, packets + other.packets, bytes + other.bytes);
        }
    }

    /** Writes the rows as CSV, and returns once they have counted so many packets. */
    static void run(Demo demo, String prefix, List<Path> captures, long packets, Path csv) throws Exception {
        KafkaPlace place = KafkaPlace.parse(demo.broker().address());
        List<String> topics = IntStream.range(0, captures.size())
                .mapToObj(i -> prefix + "." + i)
                .toList();
        Topics.create(place, topics, Map.of(), PATIENCE);
        for (int i = 0; i < captures.size(); i++) {
            int tap = i;
            Thread.ofPlatform().start(() -> publish(captures.get(tap), place, topics.get(tap)));
        }
        StreamExecutionEnvironment flink = demo.flink().newEnvironment();
        flink.getConfig().enableObjectReuse();
        // Checkpoints of its windows would slow it further.
        flink.getCheckpointConfig().disableCheckpointing();
        KafkaSource<Total> source = KafkaSource.<Total>builder()
                .setBootstrapServers(place.broker())
                .setTopics(topics)
                .setValueOnlyDeserializer(new Reader())
                .build();
        try (Writer out = Files.newBufferedWriter(csv);
                CloseableIterator<Total> totals = flink.fromSource(
                                source,
                                WatermarkStrategy.<Total>forMonotonousTimestamps()
                                        .withTimestampAssigner((packet, _) -> packet.millis),
                                "packets")
                        .keyBy(Total::source)
                        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                        .reduce(Total::plus)
                        .executeAndCollect()) {
            out.write("tb,srcIP,packets,bytes\n");
            for (long left = packets; left > 0; ) {
                Total total = totals.next();
                var address = new IpAddress(total.source.family, total.source.high, total.source.low);
                out.write(total.millis / 60_000 + "," + address + "," + total.packets + "," + total.bytes + "\n");
                left -= total.packets;
            }
        }
    }

    private static void publish(Path capture, KafkaPlace place, String topic) {
        try (Tapscope tapscope =
                        Tapscope.open(List.of(capture), Settings.defaults().withThreads(1));
                TopicWriter writer = new TopicWriter(place, topic, PATIENCE)) {
            tapscope.add("SELECT timestamp, srcIP, len FROM IP").subscribe(row -> {
                try {
                    writer.send(null, encode(row));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
            tapscope.run();
            writer.send(
                    null, ByteBuffer.allocate(RECORD_BYTES).putLong(END_MILLIS).array());
            writer.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static byte[] encode(Row row) {
        return ByteBuffer.allocate(RECORD_BYTES)
                .putLong(row.getLong(0) / 1_000_000)
                .put((byte) row.getLane(1, 0))
                .putLong(row.getLane(1, 1))
                .putLong(row.getLane(1, 2))
                .putInt((int) row.getLong(2))
                .array();
    }

    private static final class Reader extends AbstractDeserializationSchema<Total> {
        private static final long serialVersionUID = 1;

        @Override
        public Total deserialize(byte[] record) {
            ByteBuffer in = ByteBuffer.wrap(record);
            return new Total(in.getLong(), new Source(in.get(), in.getLong(), in.getLong()), 1, in.getInt());
        }
    }
}
