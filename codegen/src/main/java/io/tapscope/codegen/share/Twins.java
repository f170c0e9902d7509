package io.tapscope.codegen.share;

import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.type.Column;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the nodes that would give the same rows as an earlier one, among queries that start and end together. */
public final class Twins {
    public static final Twins NONE = new Twins(List.of());

    private final Map<List<Object>, String> firstOfKind = new HashMap<>();
    private final Map<String, String> originals = new LinkedHashMap<>();

    /** Each comes after those that it reads. */
    public Twins(List<QueryPlan> queries) {
        queries.forEach(query -> query.nodes().forEach(node -> add(node, query)));
    }

    /** The node that runs in place of this one; itself, if none does. */
    public String original(String node) {
        return originals.getOrDefault(node, node);
    }

    public boolean runs(NodePlan node) {
        return !originals.containsKey(node.name());
    }

    /** The nodes that do not run, each with its original. */
    public Map<String, String> originals() {
        return originals;
    }

    /** Columns are read by their places, so their names do not matter; a query's own limits and priority do. */
    private void add(NodePlan node, QueryPlan query) {
        List<Object> kind = List.of(
                node.operation(),
                node.schema().columns().stream()
                        .map(column ->
                                new Column("", column.type(), column.nullable(), column.bits(), column.ordering()))
                        .toList(),
                node.schema().keyColumns(),
                node.schema().parts(),
                node.inputs().stream().map(input -> original(input.name())).toList(),
                query.query().service());
        String earlier = firstOfKind.putIfAbsent(kind, node.name());
        if (earlier != null) {
            originals.put(node.name(), earlier);
        }
    }
}
