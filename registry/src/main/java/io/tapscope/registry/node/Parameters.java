package io.tapscope.registry.node;

import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Values of query parameters as they were typed, each under its {@link #key}. */
public record Parameters(Map<String, String> values) {
    public static final Parameters NONE = new Parameters(Map.of());

    public Parameters {
        values = Map.copyOf(values);
    }

    public static String key(String query, String parameter) {
        return (query + "." + parameter).toLowerCase(Locale.ROOT);
    }

    public Parameters with(Parameters newer) {
        Map<String, String> merged = new HashMap<>(values);
        merged.putAll(newer.values);
        return new Parameters(merged);
    }

    /** Takes newer values only of the parameters that it has. */
    public Parameters updated(Parameters newer) {
        return with(newer).only(values.keySet());
    }

    public Parameters only(Set<String> keys) {
        Map<String, String> kept = new HashMap<>(values);
        kept.keySet().retainAll(keys);
        return new Parameters(kept);
    }

    public boolean hasAnyOf(Set<String> keys) {
        return !Collections.disjoint(keys, values.keySet());
    }
}
