package io.tapscope.appliance.sink;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.kafka.Repeats;
import io.tapscope.appliance.kafka.TopicWriter;
import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes each row as a record of JSON, whose key names the sink and the row's position. */
final class KafkaSink implements Sink {
    /** Rows that have a journal lose nothing by failing early, and the owner hears of it sooner. */
    private static final Duration LIVE_PATIENCE = Duration.ofSeconds(5);

    private static final Duration REPLAY_PATIENCE = Duration.ofSeconds(20);
    private static final long SETTLE_EVERY_NANOS = 1_000_000_000;

    private final KafkaPlace place;
    private final String topic;
    private final long waitNanos;
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
    private final RowSink json;
    private @Nullable TopicWriter writer;
    private @Nullable Ledger ledger;
    private int partition;
    private boolean isSettled;
    private long settledNanos;
    private long next;

    KafkaSink(KafkaPlace place, SinkText text, Subject subject) {
        this.place = place;
        topic = place.topic().isEmpty() ? subject.query() : place.topic();
        waitNanos = text.nanos("wait", 0);
        json = Format.JSON.sink(subject.schema(), lines);
    }

    @Override
    public void open(Ledger progress) throws IOException {
        ledger = progress;
        isSettled = true;
        settledNanos = System.nanoTime();
        Duration usual = progress.isLive() ? LIVE_PATIENCE : REPLAY_PATIENCE;
        writer = new TopicWriter(place, topic, waitNanos == 0 ? usual : Duration.ofNanos(waitNanos));
        try {
            // Kafka keeps order only within a partition.
            partition = Math.floorMod(progress.id().hashCode(), writer.partitions());
        } catch (IOException unknown) {
            close();
            throw unknown;
        }
    }

    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException {
        lines.reset();
        json.accept(rows);
        json.flush();
        byte[] text = lines.toByteArray();
        String id = requireNonNull(ledger).id();
        next = position;
        isSettled = false;
        for (int start = 0, end = 0; end < text.length; end++) {
            if (text[end] == '\n') {
                byte[] key = (id + "-" + next).getBytes(US_ASCII);
                requireNonNull(writer)
                        .offer(
                                partition,
                                key,
                                Arrays.copyOfRange(text, start, end),
                                Repeats.headersOf(id, next++, clockNanos));
                start = end + 1;
            }
        }
        settleIfDue();
    }

    /** A journal calls this when the sink has caught up, so the further it is behind, the fewer its waits. */
    @Override
    public void advance(long clockNanos) throws IOException {
        if (requireNonNull(ledger).isLive()) {
            settle();
        } else {
            settleIfDue();
        }
    }

    /** The ledger may move past a gap next, and must not pass rows that are still under way. */
    @Override
    public void cut() throws IOException {
        settle();
    }

    @Override
    public void finish() throws IOException {
        settle();
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }

    private void settleIfDue() throws IOException {
        if (System.nanoTime() - settledNanos > SETTLE_EVERY_NANOS) {
            settle();
        }
    }

    private void settle() throws IOException {
        if (!isSettled) {
            TopicWriter open = requireNonNull(writer);
            Ledger progress = requireNonNull(ledger);
            open.flush();
            long oversized = open.takeOversized();
            if (oversized > 0) {
                progress.lose(oversized, "they are larger than the topic's max.message.bytes, or than 8 MiB");
            }
            progress.acknowledge(next);
            isSettled = true;
        }
        settledNanos = System.nanoTime();
    }
}
