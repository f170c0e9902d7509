package io.tapscope.appliance.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Asks after a topic, since to a consumer one that is missing or out of reach looks like one that is idle. */
final class TopicWatch implements AutoCloseable {
    private static final Duration LATER_PATIENCE = Duration.ofSeconds(5);

    private final Admin admin;
    private final String topic;
    private final Uuid id;
    private int partitions;
    private @Nullable Future<TopicDescription> question;
    private @Nullable String trouble;

    TopicWatch(KafkaPlace place, Duration patience) throws IOException {
        topic = place.topic();
        admin = Clients.open(place, Map.of(), Admin::create);
        try {
            TopicDescription description = answerTo(ask(patience));
            id = description.topicId();
            partitions = description.partitions().size();
        } catch (IOException unknown) {
            close();
            throw unknown;
        }
    }

    Uuid id() {
        return id;
    }

    int partitions() {
        return partitions;
    }

    @Nullable
    String trouble() {
        return trouble;
    }

    /** Takes the last answer if it has come, and asks again. It does not wait. */
    void refresh() {
        if (question != null && !question.isDone()) {
            return;
        }
        try {
            if (question != null) {
                TopicDescription description = answerTo(question);
                partitions = description.partitions().size();
                trouble =
                        description.topicId().equals(id) ? null : "it was created anew; start again to read all of it";
            }
        } catch (IOException failure) {
            trouble = failure.getMessage();
        }
        question = ask(LATER_PATIENCE);
    }

    @Override
    public void close() {
        Clients.closeInBackground(() -> admin.close(Duration.ZERO));
    }

    private Future<TopicDescription> ask(Duration patience) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs((int) patience.toMillis());
        return requireNonNull(
                admin.describeTopics(List.of(topic), options).topicNameValues().get(topic));
    }

    private static TopicDescription answerTo(Future<TopicDescription> asked) throws IOException {
        try {
            return asked.get();
        } catch (InterruptedException interrupted) {
            throw Clients.failure(interrupted);
        } catch (ExecutionException failed) {
            throw Clients.failure(requireNonNullElse(failed.getCause(), failed));
        }
    }
}
