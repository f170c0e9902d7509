package io.tapscope.appliance.sink;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.ControlTopic;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.kafka.TopicWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.registry.cluster.Publication;
import io.tapscope.registry.cluster.Quotas;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.Server;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Publishes a tap's messages. Some may come twice, which the cluster knows by the numbers of their rows. */
final class ClusterSink implements Sink {
    private static final long MOST_HELD_BYTES = 64 << 20;
    private static final Duration POLL = Duration.ofMillis(50);

    /** A journal keeps the rows of a live tap, so it can soon report an outage. A replay can only wait. */
    private static final Duration LIVE_PATIENCE = Duration.ofSeconds(5);

    private static final Duration REPLAY_PATIENCE = Duration.ofSeconds(60);

    private final ClusterTopics topics;
    private final String tap;
    private final Publication publication;
    private final RowView row;
    private final @Nullable Future<Server> server;
    private @Nullable Ledger ledger;
    private @Nullable TopicWriter writer;
    private @Nullable Quotas quotas;
    private @Nullable ControlTopic asks;
    private @Nullable ParameterFollower follower;
    private long nextPosition;
    private boolean hasEnded;
    private boolean isIgnored;

    /** Only a {@code server} can take up new parameters. */
    ClusterSink(KafkaPlace place, SinkText text, Subject subject, @Nullable Future<Server> server) {
        String name = text.option("tap");
        if (name == null) {
            throw new IllegalArgumentException("a cluster sink needs the name of this tap, as in cluster:hub,tap=east");
        }
        this.server = server;
        topics = new ClusterTopics(place, subject.query());
        tap = ClusterTopics.requireTapName(name);
        publication = requireNonNull(subject.publication());
        row = new RowView(subject.schema());
    }

    @Override
    public void open(Ledger progress) throws IOException {
        ledger = progress;
        nextPosition = -1;
        writer = new TopicWriter(topics.place(), topics.from(tap), patience());
        TopK topK = publication.topK();
        if (topK != null) {
            asks = new ControlTopic(topics.place(), topics.to(tap), false, patience());
            quotas = new Quotas(topK, message -> requireNonNull(writer).send(null, MessageFormat.encode(message)));
        }
        if (server != null && !publication.parameters().isEmpty()) {
            follower = new ParameterFollower(topics, publication.parameters(), server, patience());
        }
    }

    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException {
        for (int i = 0; i < rows.size(); i++) {
            byte[] bytes = row.at(rows.row(i)).getBytes(1);
            if (quotas == null) {
                requireNonNull(writer).send(null, bytes);
                continue;
            }
            Message message = MessageFormat.decode(bytes);
            hasEnded = message.body() instanceof Message.Beat beat && beat.clockNanos() == Message.Beat.ENDED;
            quotas.accept(message, position + i);
            holdAtMost(quotas, MOST_HELD_BYTES, !requireNonNull(ledger).isLive());
        }
        nextPosition = position + rows.size();
    }

    @Override
    public void advance(long clockNanos) throws IOException {
        if (follower != null) {
            follower.requireWorking();
        }
        if (quotas != null) {
            answer(quotas, Duration.ZERO);
        }
        if (requireNonNull(ledger).isLive()) {
            acknowledge();
        }
    }

    @Override
    public void finish() throws IOException {
        if (quotas != null) {
            holdAtMost(quotas, 0, hasEnded);
        }
        acknowledge();
    }

    @Override
    public void close() {
        try (var _ = writer;
                var _ = asks;
                var _ = quotas;
                var _ = follower) {
            writer = null;
            asks = null;
            quotas = null;
            follower = null;
        }
    }

    /** If it {@code waits}, the cluster has the chance to settle windows first, unless it has let one such pass. */
    private void holdAtMost(Quotas held, long bytes, boolean waits) throws IOException {
        long deadline = System.nanoTime() + patience().toNanos() / 2;
        while (waits && !isIgnored && held.heldBytes() > bytes && held.heldWindows() > 0) {
            deadline = answer(held, POLL) ? System.nanoTime() + patience().toNanos() / 2 : deadline;
            isIgnored = System.nanoTime() - deadline > 0;
        }
        held.releaseDownTo(bytes);
    }

    /** Says whether the cluster has written anything. */
    private boolean answer(Quotas held, Duration longest) throws IOException {
        List<ConsumerRecord<byte[], byte[]>> records = requireNonNull(asks).poll(longest);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                held.answer(MessageFormat.decode(record.value()));
            } catch (IllegalArgumentException foreign) {
                throw new IOException("a record from the cluster cannot be read: " + foreign.getMessage(), foreign);
            }
        }
        isIgnored &= records.isEmpty();
        return !records.isEmpty();
    }

    private void acknowledge() throws IOException {
        requireNonNull(writer).flush();
        if (nextPosition >= 0) {
            requireNonNull(ledger).acknowledge(quotas == null ? nextPosition : quotas.neededFrom(nextPosition));
        }
    }

    private Duration patience() {
        return requireNonNull(ledger).isLive() ? LIVE_PATIENCE : REPLAY_PATIENCE;
    }
}
