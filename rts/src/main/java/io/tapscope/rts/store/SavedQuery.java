package io.tapscope.rts.store;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A submitted query as it is kept over a restart.
 *
 * @param order higher than that of the query that it reads
 * @param parameters the values by name, as they were typed
 * @param sinks those that its text does not declare; a file may leave them out
 */
public record SavedQuery(
        long order,
        String name,
        String text,
        Map<String, String> parameters,
        long memoryBytes,
        long quotaBytes,
        long retentionMillis,
        List<String> sinks) {
    public SavedQuery {
        requireNonNull(name);
        requireNonNull(text);
        sinks = Objects.requireNonNullElse(sinks, List.of());
        parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
    }

    public SavedQuery withMemoryBytes(long bytes) {
        return new SavedQuery(order, name, text, parameters, bytes, quotaBytes, retentionMillis, sinks);
    }

    public SavedQuery withParameters(Map<String, String> values) {
        return new SavedQuery(order, name, text, values, memoryBytes, quotaBytes, retentionMillis, sinks);
    }
}
