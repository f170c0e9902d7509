package io.tapscope.appliance.kafka;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.source.RecordSupply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The records of a topic, as a feed. It joins no consumer group and writes nothing to the broker. */
public final class TopicFeed implements RecordSupply {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final long TEND_EVERY_NANOS = 1_000_000_000;

    private final String topic;
    private final boolean isEndless;
    private final Duration patience;
    private final TopicWatch watch;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final PartitionMerge merge;
    private @Nullable Bookmark bookmark;
    private Repeats repeats = new Repeats(Map.of());
    private boolean hasBegun;
    private long tendedNanos;
    private long silentNanos;
    private volatile @Nullable String trouble;

    private TopicFeed(KafkaPlace place, boolean isEndless, Duration patience) throws IOException {
        topic = place.topic();
        this.isEndless = isEndless;
        this.patience = patience;
        watch = new TopicWatch(place, patience);
        // An idle partition's fetch holds up the others of its broker for as long as it may wait.
        Map<String, Object> tuning = Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                4096,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) POLL.toMillis());
        try {
            consumer = Clients.open(place, tuning, TopicFeed::consumerOf);
        } catch (IOException refused) {
            watch.close();
            throw refused;
        }
        merge = new PartitionMerge(consumer);
    }

    /** Like the other, and it waits 20 seconds for a silent broker. */
    public static Opener opener(KafkaPlace place, boolean fromNow, Path state) {
        return opener(place, fromNow, state, PATIENCE);
    }

    /**
     * A run reads what the topic holds and ends, unless it starts {@code fromNow}.
     *
     * @param state where a server keeps its place in the topic, from which it goes on if it has one
     */
    public static Opener opener(KafkaPlace place, boolean fromNow, Path state, Duration patience) {
        if (place.topic().isEmpty()) {
            throw new IllegalArgumentException("a feed from Kafka names its topic, as in " + KafkaPlace.EXAMPLE);
        }
        return standing -> {
            try {
                TopicFeed feed = new TopicFeed(place, fromNow || standing, patience);
                feed.start(fromNow, standing ? state : null);
                return feed;
            } catch (IOException failure) {
                throw new IOException("topic " + place.topic() + ": " + failure.getMessage(), failure);
            }
        };
    }

    @Override
    public String name() {
        return topic;
    }

    @Override
    public void await(Consumer<String> losses) throws IOException {
        long began = System.nanoTime();
        try {
            if (isEndless && (!hasBegun || began - tendedNanos > TEND_EVERY_NANOS)) {
                hasBegun = true;
                tendedNanos = began;
                tend();
            }
            silentNanos = merge.fetch(POLL) ? 0 : silentNanos + System.nanoTime() - began;
        } catch (OffsetOutOfRangeException gone) {
            gone.offsetOutOfRangePartitions()
                    .forEach((partition, offset) -> losses.accept("partition " + partition.partition()
                            + " no longer has offset " + offset + ", so records are lost; it is read from its start"));
            consumer.seekToBeginning(gone.partitions());
        } catch (KafkaException refused) {
            IOException failure = Clients.failure(refused);
            if (!isEndless || Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            trouble = failure.getMessage();
            LockSupport.parkNanos(POLL.toNanos());
        }
        if (!isEndless && silentNanos > patience.toNanos()) {
            throw new IOException(Clients.SILENT);
        }
    }

    @Override
    public @Nullable Entry peek() {
        ConsumerRecord<byte[], byte[]> record = merge.peek();
        while (record != null && repeats.isRepeat(record)) {
            merge.take();
            record = merge.peek();
        }
        return record == null ? null : new Entry(record.partition(), record.offset(), record.value());
    }

    @Override
    public void take() {
        repeats.note(requireNonNull(merge.peek()));
        merge.take();
    }

    @Override
    public boolean hasEnded() {
        return merge.hasEnded();
    }

    @Override
    public @Nullable String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        // A server that never began may not own its directory.
        if (bookmark != null && hasBegun) {
            bookmark.save(merge.offsets(), repeats);
        }
        watch.close();
        Clients.closeInBackground(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    }

    /** A file of properties that is shared with other consumers must not change these. */
    private static KafkaConsumer<byte[], byte[]> consumerOf(Map<String, Object> properties) {
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.remove(ConsumerConfig.GROUP_PROTOCOL_CONFIG);
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private void start(boolean fromNow, @Nullable Path state) throws IOException {
        try {
            bookmark = state == null ? null : new Bookmark(state, watch.id());
            repeats = bookmark == null ? repeats : bookmark.repeats();
            Map<Integer, Long> saved = bookmark == null ? Map.of() : bookmark.offsets();
            List<TopicPartition> partitions = IntStream.range(0, watch.partitions())
                    .mapToObj(number -> new TopicPartition(topic, number))
                    .toList();
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, patience);
            Map<TopicPartition, Long> starts =
                    fromNow && saved.isEmpty() ? ends : consumer.beginningOffsets(partitions, patience);
            for (TopicPartition partition : partitions) {
                merge.add(
                        partition,
                        saved.getOrDefault(partition.partition(), requireNonNull(starts.get(partition))),
                        isEndless ? PartitionMerge.NO_END : requireNonNull(ends.get(partition)));
            }
        } catch (IOException | KafkaException failure) {
            close();
            throw failure instanceof IOException plain ? plain : Clients.failure(failure);
        }
    }

    private void tend() {
        watch.refresh();
        trouble = watch.trouble();
        while (merge.partitions() < watch.partitions()) {
            merge.add(new TopicPartition(topic, merge.partitions()), 0, PartitionMerge.NO_END);
        }
        if (bookmark != null) {
            bookmark.save(merge.offsets(), repeats);
        }
    }
}
