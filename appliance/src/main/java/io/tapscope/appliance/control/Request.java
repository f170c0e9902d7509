package io.tapscope.appliance.control;

import io.tapscope.appliance.output.Format;
import io.tapscope.codegen.parse.Script;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client asks of a server. The components of each kind are the members of its JSON form. */
public sealed interface Request {

    /** Whether the answer lasts as long as the query. */
    default boolean isWatch() {
        return this instanceof Subscribe || this instanceof Top;
    }

    record Submit(
            List<Script> scripts,
            Map<String, String> parameters,
            long memoryBytes,
            long quotaBytes,
            long retentionMillis,
            List<String> sinks)
            implements Request {}

    /** With {@code memoryBytes} of 0, the budget stays. */
    record Change(String name, Map<String, String> parameters, long memoryBytes) implements Request {}

    record Check(Script script, Map<String, String> parameters, List<String> sinks) implements Request {}

    record Explain(String name) implements Request {}

    record ListWords() implements Request {}

    record ListReady() implements Request {}

    record Drop(String name) implements Request {}

    record Look(String name, Format format) implements Request {}

    record ListQueries(boolean json) implements Request {}

    /** Health and results, in the text format of Prometheus. */
    record Metrics() implements Request {}

    record Stats(@Nullable String name, boolean json) implements Request {}

    /** For {@link Snapshots} of the latest rows, each as a text. */
    record Top(String name) implements Request {}

    /** It starts with the next row, unless {@code from} is {@code start}, a position or a time. */
    record Subscribe(String name, Format format, @Nullable String from, boolean positions) implements Request {}
}
