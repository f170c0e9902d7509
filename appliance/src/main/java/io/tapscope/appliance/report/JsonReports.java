package io.tapscope.appliance.report;

import com.google.gson.GsonBuilder;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.offload.option.CardReport;
import io.tapscope.offload.option.OffloadStatus;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.NodeStatus;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Summary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON forms of a summary and of a query's status. */
public final class JsonReports {
    private JsonReports() {}

    public static String indented(Map<String, @Nullable Object> report) {
        return builder().setPrettyPrinting().create().toJson(report) + "\n";
    }

    public static String line(Map<String, @Nullable Object> report) {
        return builder().create().toJson(report) + "\n";
    }

    /** With the totals at its top level, and those of its nodes that are given. */
    public static Map<String, @Nullable Object> of(Summary summary, List<NodeStatus> nodes) {
        Map<String, Long> skipped = new LinkedHashMap<>();
        summary.skipped().forEach((reason, count) -> skipped.put(reason.key(), count));
        NodeCounters totals = new NodeCounters();
        nodes.forEach(node -> totals.add(node.counters()));
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("packets", summary.packets());
        json.put("packets_to_host", summary.packetsToHost());
        json.put("bytes", summary.bytes());
        json.put("skipped", skipped.values().stream().mapToLong(Long::longValue).sum());
        json.put("skipped_by_reason", skipped);
        json.put("duplicates", summary.duplicates());
        json.put("kernel_drops", summary.kernelDrops());
        putCounters(totals, json);
        json.put("threads", summary.threads());
        json.put("ring_fill", summary.ringFill());
        json.put("whole_frames", summary.wholeFrames());
        putOffload(summary.offload(), json);
        json.put("peak_state_bytes", summary.peakStateBytes());
        json.put("seconds", summary.elapsed().toNanos() / 1e9);
        json.put(
                "problems",
                summary.problems().stream().map(InputProblem::toString).toList());
        json.put("nodes", nodes.stream().map(JsonReports::of).toList());
        return json;
    }

    public static Map<String, @Nullable Object> of(QueryStatus query) {
        Schema schema = query.schema();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", query.name());
        json.put("state", query.state().name().toLowerCase(Locale.ROOT));
        json.put("failure", query.failure());
        json.put("text", query.text());
        json.put("schema", schema == null ? List.of() : columns(schema));
        json.put("shape", query.shape() == null ? null : of(query.shape()));
        json.put("parameters", query.parameters());
        json.put("reads", query.reads());
        json.put("consumers", query.readers());
        json.put("memory_bytes", query.memoryBytes());
        json.put("memory_limit_bytes", query.limits().memoryBytes());
        json.put("first_position", query.firstPosition());
        json.put("next_position", query.nextPosition());
        json.put("journal_bytes", query.journalBytes());
        json.put("journal_quota_bytes", query.limits().quotaBytes());
        json.put("journal_retention_seconds", query.limits().retention().toSeconds());
        json.put("journal_trouble", query.journalTrouble());
        json.put("subscribers", query.subscribers());
        json.put("subscriber_drops", query.subscriberDrops());
        json.put("sinks", query.sinks());
        return json;
    }

    private static Map<String, @Nullable Object> of(NodeStatus node) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", node.name());
        json.put("query", node.query());
        json.put("level", node.lowLevel() ? "low" : "high");
        json.put("schema", columns(node.schema()));
        json.put("parameters", node.parameters());
        json.put("consumers", node.consumers());
        json.put("rows_in", node.counters().rowsIn);
        json.put("rows_out", node.counters().rowsOut);
        putCounters(node.counters(), json);
        json.put("memory_bytes", node.memoryBytes());
        json.put("backlog_bytes", node.backlogBytes());
        NodeStatus.Latency latency = node.latency();
        if (latency != null) {
            json.put(
                    "latency_nanos",
                    new TreeMap<>(Map.of(
                            "p50",
                            latency.median().toNanos(),
                            "p99",
                            latency.p99().toNanos(),
                            "p999",
                            latency.p999().toNanos(),
                            "max",
                            latency.longest().toNanos())));
        }
        return json;
    }

    private static Map<String, Object> of(Shape shape) {
        return new TreeMap<>(Map.of(
                "time_column", shape.timeColumn(),
                "unit_nanos", shape.unitNanos(),
                "window_nanos", shape.windowNanos(),
                "measures", shape.measures(),
                "keys", shape.keys()));
    }

    public static List<Map<String, Object>> columns(Schema schema) {
        List<Map<String, Object>> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("name", column.name());
            json.put("type", column.type().toString());
            json.put("nullable", column.nullable());
            json.put(
                    "ordering",
                    column.ordering().direction() == 0
                            ? "none"
                            : column.ordering().toString());
            columns.add(json);
        }
        return columns;
    }

    private static void putOffload(OffloadStatus offload, Map<String, @Nullable Object> json) {
        json.put("offload", offload.mode().name().toLowerCase(Locale.ROOT));
        json.put("placement", offload.placement());
        CardReport card = offload.card();
        if (card != null) {
            json.put("card_drops", card.drops());
            json.put("bytes_to_host", card.bytesToHost());
            json.put("cycles_per_packet", card.cyclesPerPacket());
            json.put("utilisation", card.utilisation());
            json.put("sustainable_packets_per_second", Math.round(card.sustainableRate()));
        }
    }

    private static void putCounters(NodeCounters counters, Map<String, @Nullable Object> json) {
        json.put("ring_drops", counters.ringDrops);
        json.put("late", counters.late);
        json.put("reopenings", counters.reopenings);
        json.put("evictions", counters.evictions);
        json.put("spilled_bytes", counters.spilledBytes);
        json.put("shared", counters.shared);
        json.put("reorderings", counters.reorderings);
        json.put("shed", counters.shed);
        json.put("given_up", counters.givenUp);
        json.put("malformed", counters.malformed());
        json.put("overflows", counters.overflows);
        json.put("divisions_by_zero", counters.divisionsByZero);
    }

    private static GsonBuilder builder() {
        return new GsonBuilder().disableHtmlEscaping().serializeNulls();
    }
}
