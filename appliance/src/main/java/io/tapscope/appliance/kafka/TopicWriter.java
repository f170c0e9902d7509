package io.tapscope.appliance.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Writes records to one topic, in order within each partition. Once a record has failed, it takes no more. */
public final class TopicWriter implements AutoCloseable {
    private static final long POLL_NANOS = 1_000_000;

    private final String topic;
    private final Duration patience;
    private final Producer<byte[], byte[]> producer;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong oversized = new AtomicLong();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback strict = (_, cause) -> answer(cause);
    private final Callback lenient = (_, cause) -> {
        if (cause instanceof RecordTooLargeException) {
            oversized.incrementAndGet();
        }
        answer(cause instanceof RecordTooLargeException ? null : cause);
    };

    /** Creates the topic if it is missing. No call waits longer than {@code patience} for a silent broker. */
    public TopicWriter(KafkaPlace place, String topic, Duration patience) throws IOException {
        this.topic = topic;
        this.patience = patience;
        Topics.create(place, List.of(topic), Map.of(), patience);
        Map<String, Object> tuning = Map.of(
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "zstd",
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 << 10,
                ProducerConfig.LINGER_MS_CONFIG,
                5,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Topics.MAX_RECORD_BYTES,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                patience.toMillis(),
                // No batch may expire, or be refused by a new leader, while a later one succeeds.
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                1);
        // Idempotence is the default. Asking for it would make a user's acks=1 an error.
        producer = Clients.open(
                place, tuning, all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** Waits only for room in the buffer, and throws the first failure of an earlier record. */
    public void send(byte @Nullable [] key, byte[] value) throws IOException {
        send(new ProducerRecord<>(topic, key, value), strict);
    }

    /** The same for one partition, except that a record that is too large is only {@link #takeOversized counted}. */
    public void offer(int partition, byte[] key, byte[] value, List<Header> headers) throws IOException {
        send(new ProducerRecord<>(topic, partition, key, value, headers), lenient);
    }

    /** How many offered records were left out since the last call. It is complete after a {@link #flush}. */
    public long takeOversized() {
        return oversized.getAndSet(0);
    }

    public int partitions() throws IOException {
        try {
            return producer.partitionsFor(topic).size();
        } catch (TimeoutException absent) {
            throw new IOException("the topic does not exist and cannot be created, or " + Clients.SILENT, absent);
        } catch (KafkaException refused) {
            throw Clients.failure(refused);
        }
    }

    /** Returns once the broker has acknowledged all. The producer's own flush would wait for ever. */
    public void flush() throws IOException {
        long progressNanos = System.nanoTime();
        for (long seen = answered.get(); seen < sent.get() && failure.get() == null; ) {
            LockSupport.parkNanos(POLL_NANOS);
            if (Thread.currentThread().isInterrupted()) {
                throw Clients.failure(new InterruptedException());
            }
            if (answered.get() > seen) {
                seen = answered.get();
                progressNanos = System.nanoTime();
            } else if (System.nanoTime() - progressNanos > patience.toNanos()) {
                throw new IOException(Clients.SILENT);
            }
        }
        requireNoFailure();
    }

    /** Does not wait, so records that were not flushed may or may not arrive. */
    @Override
    public void close() {
        Clients.closeInBackground(() -> producer.close(Duration.ZERO));
    }

    private void send(ProducerRecord<byte[], byte[]> record, Callback callback) throws IOException {
        requireNoFailure();
        try {
            var _ = producer.send(record, callback);
            sent.incrementAndGet();
        } catch (KafkaException | IllegalStateException refused) {
            requireNoFailure();
            throw Clients.failure(refused);
        }
    }

    private void answer(@Nullable Exception cause) {
        if (cause != null && failure.compareAndSet(null, cause)) {
            // From within the callback, this keeps the records behind the failed one from being sent.
            producer.close(Duration.ZERO);
        }
        answered.incrementAndGet();
    }

    private void requireNoFailure() throws IOException {
        Exception first = failure.get();
        if (first != null) {
            throw Clients.failure(first);
        }
    }
}
