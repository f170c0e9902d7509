package io.tapscope.appliance.kafka;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An address of the form {@code kafka://HOST:PORT/TOPIC?config=FILE}.
 *
 * @param topic empty if it names none
 * @param config a file of Kafka's client properties, such as those for TLS and SASL
 */
public record KafkaPlace(
        String broker, String topic, @Nullable Path config) {
    public static final String EXAMPLE = "kafka://HOST:PORT/TOPIC";
    private static final Pattern FORM = Pattern.compile(
            "(?i)kafka://((?:[\\w.-]+|\\[[\\da-f:.]+]):(\\d{1,5}))(?:/([\\w.-]{0,200}))?(?:\\?config=(.+))?");

    /** Whether the text is meant as one, rightly or not. */
    public static boolean isOne(String text) {
        return text.regionMatches(true, 0, "kafka://", 0, "kafka://".length());
    }

    /** Throws an {@link IllegalArgumentException} if it has another form. */
    public static KafkaPlace parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
            throw new IllegalArgumentException(
                    "an address in Kafka is " + EXAMPLE + ", and may end in ?config=FILE for the client's properties");
        }
        return new KafkaPlace(
                parts.group(1),
                parts.group(3) == null ? "" : parts.group(3),
                parts.group(4) == null ? null : Path.of(parts.group(4)));
    }

    /** What every client of this place is configured with. */
    public Map<String, Object> clientProperties() throws IOException {
        Properties properties = new Properties();
        properties.put("bootstrap.servers", broker);
        properties.put("enable.metrics.push", "false");
        if (config != null) {
            // A byte-order mark would become part of the first key, which the client would then ignore.
            properties.load(new StringReader(Files.readString(config).replace("\uFEFF", "")));
        }
        Map<String, Object> all = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> all.put(name, properties.getProperty(name)));
        return all;
    }
}
