package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.type.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of all running queries, by name. */
public final class Registry {
    private final Map<String, NodeEntry> entries = new LinkedHashMap<>();

    synchronized NodeEntry register(
            String name, String query, Schema schema, Budget budget, @Nullable NodeEntry input) {
        if (entries.containsKey(name)) {
            throw new IllegalArgumentException("there is a node named " + name + " already");
        }
        NodeEntry entry = new NodeEntry(name, query, schema, budget, input);
        entries.put(name, entry);
        return entry;
    }

    public synchronized @Nullable NodeEntry find(String name) {
        return entries.get(name);
    }

    /** Each node comes after the one that it reads. */
    public synchronized List<NodeEntry> entries() {
        return List.copyOf(entries.values());
    }
}
