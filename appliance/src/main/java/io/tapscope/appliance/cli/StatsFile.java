package io.tapscope.appliance.cli;

import com.google.gson.GsonBuilder;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.rts.Summary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes the statistics of a run as one JSON object, with the totals at its top level. */
final class StatsFile {
    private StatsFile() {}

    /** Before the run, so that a slip costs neither a capture nor a long wait. */
    static void checkWritable(Path file) throws IOException {
        Path parent = file.toAbsolutePath().getParent();
        if (file.toString().equals("-")) {
            throw new UsageException("--stats takes a file, since standard output has the rows; try /dev/stderr");
        }
        if (parent == null || !Files.isDirectory(parent) || Files.isDirectory(file)) {
            throw new UsageException("--stats takes a file in a directory that exists, not " + file);
        }
        if (Files.isRegularFile(file)
                && Files.size(file) > 0
                && !file.toAbsolutePath().startsWith("/dev")) {
            try (InputStream in = Files.newInputStream(file)) {
                if (in.read() != '{') {
                    throw new UsageException(
                            "--stats would overwrite " + file + ", which holds no statistics; name another file");
                }
            }
        }
    }

    static void write(Path file, Summary summary) throws IOException {
        Map<String, Long> skipped = new LinkedHashMap<>();
        summary.skipped().forEach((reason, count) -> skipped.put(reason.key(), count));
        Map<String, Object> stats = new LinkedHashMap<>();
        stats.put("packets", summary.packets());
        stats.put("bytes", summary.bytes());
        stats.put(
                "skipped", skipped.values().stream().mapToLong(Long::longValue).sum());
        stats.put("skipped_by_reason", skipped);
        putCounters(summary.totals(), stats);
        stats.put("threads", summary.threads());
        stats.put("peak_state_bytes", summary.peakStateBytes());
        stats.put("seconds", summary.elapsed().toNanos() / 1e9);
        stats.put(
                "problems",
                summary.problems().stream().map(InputProblem::toString).toList());
        stats.put("nodes", summary.nodes().stream().map(StatsFile::node).toList());
        String json = new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(stats);
        Files.writeString(file, json + "\n");
    }

    private static Map<String, Object> node(Summary.NodeSummary node) {
        Map<String, Object> stats = new LinkedHashMap<>();
        stats.put("name", node.name());
        stats.put("query", node.query());
        stats.put("level", node.lowLevel() ? "low" : "high");
        stats.put("rows_in", node.counters().rowsIn);
        stats.put("rows_out", node.counters().rowsOut);
        putCounters(node.counters(), stats);
        return stats;
    }

    private static void putCounters(NodeCounters counters, Map<String, Object> stats) {
        stats.put("late", counters.late);
        stats.put("reopenings", counters.reopenings);
        stats.put("evictions", counters.evictions);
        stats.put("overflows", counters.overflows);
        stats.put("divisions_by_zero", counters.divisionsByZero);
    }
}
