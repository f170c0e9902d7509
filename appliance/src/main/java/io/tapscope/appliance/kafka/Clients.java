package io.tapscope.appliance.kafka;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Opens Kafka's clients and words their failures anew, since their own messages quote addresses and properties. */
final class Clients {
    static final String SILENT = "the broker does not answer";

    private Clients() {}

    /** The properties of the place win over the {@code tuning}. */
    static <T> T open(KafkaPlace place, Map<String, ?> tuning, Function<Map<String, Object>, T> constructor)
            throws IOException {
        Map<String, Object> properties = new HashMap<>(tuning);
        try {
            properties.putAll(place.clientProperties());
        } catch (CharacterCodingException notText) {
            throw new IOException("the file that ?config= names is not UTF-8 text; save it as UTF-8", notText);
        } catch (IOException | IllegalArgumentException unreadable) {
            throw new IOException("the file that ?config= names is missing or cannot be read", unreadable);
        }
        try {
            return constructor.apply(properties);
        } catch (KafkaException refused) {
            throw new IOException(
                    String.valueOf(refused.getCause()).contains("No resolvable bootstrap urls")
                            ? "the broker's host name is unknown"
                            : "Kafka's client refuses the properties in the file that ?config= names",
                    refused);
        }
    }

    /** An interrupt becomes an {@link InterruptedIOException}, and the thread keeps its flag. */
    static IOException failure(Throwable cause) {
        if (cause instanceof InterruptedException || cause instanceof InterruptException) {
            Thread.currentThread().interrupt();
            return new InterruptedIOException("interrupted while waiting for the broker");
        }
        return new IOException(describe(cause), cause);
    }

    private static String describe(Throwable cause) {
        return switch (cause) {
            case TimeoutException _ -> SILENT;
            case AuthenticationException _ -> "authentication with the broker fails; check the file of ?config=";
            case AuthorizationException _ -> "the broker denies access to the topic";
            case UnknownTopicOrPartitionException _ -> "the broker has no such topic";
            case InvalidTopicException _ -> "the broker refuses the topic's name";
            case RecordTooLargeException _ -> "a record is larger than the topic allows";
            default ->
                cause.getCause() != null
                        ? describe(cause.getCause())
                        : "Kafka reports " + cause.getClass().getSimpleName();
        };
    }

    /** Even a client that is told not to wait joins its thread, which may be busy with a silent broker. */
    static void closeInBackground(Runnable closing) {
        Thread.ofPlatform().name("kafka-close").daemon().start(closing);
    }
}
