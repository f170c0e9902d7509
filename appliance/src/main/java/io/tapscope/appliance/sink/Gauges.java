package io.tapscope.appliance.sink;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The latest results of the queries that have a Prometheus sink. Any thread may call it. */
public final class Gauges {
    private final Map<String, List<Sample>> byQuery = new ConcurrentSkipListMap<>();

    /** One number of a row. */
    public record Sample(List<String> labelNames, List<String> labelValues, double value) {}

    public List<Sample> samples() {
        return byQuery.values().stream().flatMap(List::stream).toList();
    }

    /** Says whether the query had none yet. */
    boolean claim(String query) {
        return byQuery.putIfAbsent(query, List.of()) == null;
    }

    void publish(String query, List<Sample> samples) {
        byQuery.put(query, samples);
    }

    void release(String query) {
        byQuery.remove(query);
    }
}
