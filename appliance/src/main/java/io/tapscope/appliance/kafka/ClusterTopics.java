package io.tapscope.appliance.kafka;

import java.util.Locale;
import java.util.Map;

/** The topics of one query over many taps. Each has one partition, since the order of its records matters. */
public record ClusterTopics(KafkaPlace place, String query) {
    /** Only the last value of each key is kept. */
    public static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

    /** Throws an {@link IllegalArgumentException} unless it can be part of a topic's name. */
    public static String requireTapName(String name) {
        if (!name.matches("[\\w-]{1,64}")) {
            throw new IllegalArgumentException(
                    "the name of a tap has up to 64 letters, digits, _ and -, unlike '" + name + "'");
        }
        return name;
    }

    public String from(String tap) {
        return named("from." + tap);
    }

    public String to(String tap) {
        return named("to." + tap);
    }

    public String parameters() {
        return named("parameters");
    }

    public String results() {
        return named("results");
    }

    private String named(String rest) {
        return (place.topic().isEmpty() ? "tapscope" : place.topic()) + "." + query.toLowerCase(Locale.ROOT) + "."
                + rest;
    }
}
