package io.tapscope.registry.routing;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of all running queries, by name. */
public final class Registry {
    private final Map<String, NodeEntry> entries = new LinkedHashMap<>();

    synchronized NodeEntry register(NodeSpec spec, List<NodeEntry> inputs) {
        if (entries.containsKey(spec.name())) {
            throw new IllegalArgumentException("there is a node named " + spec.name() + " already");
        }
        NodeEntry entry = new NodeEntry(spec, inputs);
        entries.put(spec.name(), entry);
        return entry;
    }

    synchronized void remove(NodeEntry entry) {
        entries.remove(entry.name());
        entry.leaveInputs();
    }

    public synchronized @Nullable NodeEntry find(String name) {
        return entries.get(name);
    }

    /** Each node comes after those that it reads. */
    public synchronized List<NodeEntry> entries() {
        return List.copyOf(entries.values());
    }
}
