package io.tapscope.appliance.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.ControlTopic;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.rts.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Gives a server the values that are set for all taps, starting with the latest. It has a thread of its own, since a
 * server that stops waits for its sinks and takes no changes meanwhile.
 */
final class ParameterFollower implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(500);

    private final ControlTopic topic;
    private final Set<String> keys;
    private final Future<Server> server;
    private volatile @Nullable Exception failure;
    private volatile boolean closed;

    ParameterFollower(ClusterTopics topics, Set<String> keys, Future<Server> server, Duration patience)
            throws IOException {
        this.keys = keys;
        this.server = server;
        topic = new ControlTopic(topics.place(), topics.parameters(), true, patience);
        Thread.ofPlatform().name("parameters").daemon().start(this::follow);
    }

    void requireWorking() throws IOException {
        Exception cause = failure;
        if (cause != null) {
            throw new IOException("it cannot take up the cluster's parameters: " + cause.getMessage(), cause);
        }
    }

    /** An interrupt could break the server's files. */
    @Override
    public void close() {
        closed = true;
    }

    private void follow() {
        try (topic) {
            while (!closed) {
                Map<String, Map<String, String>> byQuery = new TreeMap<>();
                for (var record : topic.poll(POLL)) {
                    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
                    if (keys.contains(key)) {
                        byQuery.computeIfAbsent(key.substring(0, key.lastIndexOf('.')), _ -> new TreeMap<>())
                                .put(key.substring(key.lastIndexOf('.') + 1), new String(record.value(), UTF_8));
                    }
                }
                for (var values : byQuery.entrySet()) {
                    set(values.getKey(), values.getValue());
                }
            }
        } catch (IOException | ExecutionException | InterruptedException cause) {
            failure = cause;
        }
    }

    private void set(String query, Map<String, String> values)
            throws IOException, ExecutionException, InterruptedException {
        try {
            if (!closed) {
                server.get().set(query, values);
            }
        } catch (QueryException unfit) {
            // They were set for an earlier text. If other taps have taken them, the cluster names this one.
        }
    }
}
