package io.tapscope.appliance.report;

import static io.tapscope.appliance.report.Words.grouped;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.capture.live.NetworkPort;
import io.tapscope.offload.option.CardReport;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.rts.NodeStatus;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Summary;
import io.tapscope.rts.sink.SinkStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lists and statistics for a terminal. */
public final class TextReports {
    private static final int LONGEST_QUERY = 60;

    private TextReports() {}

    public static String queries(List<QueryStatus> queries) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("name", "state", ">rows", ">memory", ">journal", "read by", "parameters", "query"));
        for (QueryStatus query : queries) {
            String text = query.text().replaceAll("\\s+", " ").replaceFirst("(?i)^((define|param) ?\\{.*?\\} ?)*+", "");
            rows.add(List.of(
                    query.name(),
                    query.state().name().toLowerCase(Locale.ROOT),
                    grouped(query.nextPosition()),
                    Words.size(query.memoryBytes()),
                    Words.size(query.journalBytes()),
                    String.join(",", query.readers()),
                    query.parameters().entrySet().stream().map(Object::toString).collect(joining(" ")),
                    text.length() > LONGEST_QUERY ? text.substring(0, LONGEST_QUERY - 3) + "..." : text));
        }
        return Words.table(rows) + troubles(queries);
    }

    public static String statistics(Summary summary, List<NodeStatus> nodes, List<QueryStatus> queries) {
        String capture = "Captured " + Words.counted(summary.packets(), "packet") + " in "
                + grouped(summary.elapsed().toSeconds()) + " s on " + Words.counted(summary.threads(), "thread")
                + (summary.wholeFrames() ? "" : ", headers only") + ". The kernel dropped "
                + grouped(summary.kernelDrops())
                + (summary.duplicates() == 0 ? "" : ", and " + grouped(summary.duplicates()) + " were duplicates")
                + ". The fullest ring is " + Math.round(summary.ringFill() * 100) + "% full.\n\n";
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "node",
                "level",
                ">in",
                ">out",
                ">evictions",
                ">ring drops",
                ">late",
                ">memory",
                ">p50",
                ">p99",
                ">max"));
        for (NodeStatus node : nodes) {
            NodeCounters counters = node.counters();
            NodeStatus.Latency latency = requireNonNull(node.latency());
            rows.add(List.of(
                    node.name(),
                    node.lowLevel() ? "low" : "high",
                    grouped(counters.rowsIn),
                    grouped(counters.rowsOut),
                    grouped(counters.evictions),
                    grouped(counters.ringDrops),
                    grouped(counters.late),
                    Words.size(node.memoryBytes() + node.backlogBytes()),
                    Words.time(latency.median()),
                    Words.time(latency.p99()),
                    Words.time(latency.longest())));
        }
        String problems = summary.problems().stream()
                .map(problem -> Words.harmless(problem.toString()) + "\n")
                .collect(joining());
        String offload = summary.offload().placement().isEmpty()
                ? ""
                : "\n"
                        + summary.offload()
                                .placement()
                                .lines()
                                .map(line -> Words.harmless(line) + "\n")
                                .collect(joining())
                        + offload(summary);
        return capture + Words.table(rows) + offload + malformed(summary.totals()) + problems + troubles(queries);
    }

    /** A line about the messages that could not be decoded; none if there were none. */
    public static String malformed(NodeCounters totals) {
        Map<String, Long> counts = totals.malformed();
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(count -> count.getKey() + " (" + grouped(count.getValue()) + ")")
                        .collect(joining("; ", "Not decoded: ", ".\n"));
    }

    /** What offload achieved, in whole lines; none if there was none. */
    public static String offload(Summary summary) {
        CardReport card = summary.offload().card();
        String host = grouped(summary.packetsToHost()) + " of " + Words.counted(summary.packets(), "packet")
                + " reached the host.\n";
        if (card == null) {
            return summary.packetsToHost() < summary.packets() ? host : "";
        }
        return host
                + String.format(
                        Locale.ROOT,
                        "The card sent it %s of %s, with %s. It was %.1f%% busy, at %.0f cycles a packet,"
                                + " and could sustain %s packets a second.%n",
                        Words.size(card.bytesToHost()),
                        Words.size(card.bytesIn()),
                        Words.counted(summary.totals().evictions, "eviction"),
                        100 * card.utilisation(),
                        card.cyclesPerPacket(),
                        grouped(Math.round(card.sustainableRate())));
    }

    public static String interfaces(List<NetworkPort> ports) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("name", "state", "addresses"));
        for (NetworkPort port : ports) {
            rows.add(List.of(
                    port.name(),
                    !port.isEnabled() ? "down" : port.hasCarrier() ? "up" : "no carrier",
                    port.addresses().stream()
                            .map(address -> String.valueOf(
                                    IpAddress.parse(address.getHostAddress().replaceFirst("%.*", ""))))
                            .collect(joining(" "))));
        }
        rows.add(List.of("any", "", "all of them"));
        return Words.table(rows);
    }

    private static String troubles(List<QueryStatus> queries) {
        List<String> lines = new ArrayList<>();
        for (QueryStatus query : queries) {
            if (query.failure() != null) {
                lines.add(query.name() + " has failed: "
                        + query.failure().lines().findFirst().orElse(""));
            }
            if (query.journalTrouble() != null) {
                lines.add(query.name() + " is not being journaled: " + query.journalTrouble());
            }
            for (SinkStatus sink : query.sinks()) {
                lines.add("The sink '" + sink.sink() + "' of " + query.name() + " is "
                        + Words.counted(sink.behind(), "row") + " behind"
                        + (sink.lost() == 0 ? "" : " and has lost " + grouped(sink.lost()))
                        + (sink.trouble() == null ? "" : ": " + sink.trouble()));
            }
            if (query.subscriberDrops() > 0) {
                lines.add(
                        "Subscribers of " + query.name() + " missed " + Words.counted(query.subscriberDrops(), "row"));
            }
        }
        return lines.stream().map(line -> Words.harmless(line) + "\n").collect(joining());
    }
}
