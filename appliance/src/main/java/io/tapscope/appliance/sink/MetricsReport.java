package io.tapscope.appliance.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Summary;
import io.tapscope.rts.sink.SinkStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A server's health and its queries' results, in the text format of Prometheus. */
public final class MetricsReport {
    private final MetricSnapshots.Builder families = MetricSnapshots.builder();

    private MetricsReport() {}

    public static String of(Summary summary, List<QueryStatus> queries, List<Gauges.Sample> results)
            throws IOException {
        MetricsReport report = new MetricsReport();
        report.addCapture(summary);
        report.addQueries(summary, queries);
        report.addSinks(queries);
        report.gauge(
                "result",
                "A number in the latest window of a query",
                results,
                sample -> Labels.of(sample.labelNames(), sample.labelValues()),
                Gauges.Sample::value);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, report.families.build(), EscapingScheme.DEFAULT);
        return text.toString(UTF_8);
    }

    private void addCapture(Summary summary) {
        List<Summary> one = List.of(summary);
        Function<Summary, Labels> none = _ -> Labels.EMPTY;
        counter("packets", "Packets captured", one, none, Summary::packets);
        counter("wire_bytes", "Their length on the wire", one, none, Summary::bytes);
        counter("kernel_drops", "Packets that found the capture buffer full", one, none, Summary::kernelDrops);
        counter("duplicates", "Copies of packets that were removed", one, none, Summary::duplicates);
        gauge("ring_fill_ratio", "How full the fullest ring is", one, none, Summary::ringFill);
    }

    private void addQueries(Summary summary, List<QueryStatus> queries) {
        Map<String, NodeCounters> totals = new HashMap<>();
        summary.nodes()
                .forEach(node -> totals.computeIfAbsent(node.query(), _ -> new NodeCounters())
                        .add(node.counters()));
        Function<QueryStatus, NodeCounters> of = query -> totals.getOrDefault(query.name(), new NodeCounters());
        Function<QueryStatus, Labels> name = query -> Labels.of("query", query.name());
        gauge("query_failed", "1 if it has failed", queries, name, query -> query.failure() == null ? 0 : 1);
        counter("query_rows", "Rows given", queries, name, QueryStatus::nextPosition);
        counter("query_ring_drops", "Packets lost to a full ring", queries, name, query -> of.apply(query).ringDrops);
        counter("query_late", "Packets that came after their window", queries, name, query -> of.apply(query).late);
        counter("query_shed", "Packets shed under overload", queries, name, query -> of.apply(query).shed);
        counter("query_given_up", "Conversations without room", queries, name, query -> of.apply(query).givenUp);
        counter("query_spilled_bytes", "State written to disk", queries, name, query -> of.apply(query).spilledBytes);
        counter("query_subscriber_drops", "Rows that subscribers missed", queries, name, QueryStatus::subscriberDrops);
        gauge("query_memory_bytes", "State in memory", queries, name, QueryStatus::memoryBytes);
        gauge(
                "query_memory_limit_bytes",
                "Its budget",
                queries,
                name,
                query -> query.limits().memoryBytes());
        gauge("query_journal_bytes", "The size of its journal", queries, name, QueryStatus::journalBytes);
        gauge(
                "query_journal_failing",
                "1 if rows are not journaled",
                queries,
                name,
                query -> query.journalTrouble() == null ? 0 : 1);
    }

    private void addSinks(List<QueryStatus> queries) {
        record Labelled(Labels labels, SinkStatus status) {}
        List<Labelled> sinks = queries.stream()
                .flatMap(query -> query.sinks().stream()
                        .map(sink -> new Labelled(Labels.of("query", query.name(), "sink", sink.sink()), sink)))
                .toList();
        gauge("sink_behind_rows", "Rows that wait for a sink", sinks, Labelled::labels, sink -> sink.status.behind());
        counter("sink_lost_rows", "Rows that never reached it", sinks, Labelled::labels, sink -> sink.status.lost());
        gauge(
                "sink_failing",
                "1 if it is in trouble",
                sinks,
                Labelled::labels,
                sink -> sink.status.trouble() == null ? 0 : 1);
    }

    private <T> void counter(
            String name, String help, List<T> items, Function<T, Labels> labels, ToDoubleFunction<T> value) {
        CounterSnapshot.Builder family =
                CounterSnapshot.builder().name("tapscope_" + name).help(help);
        items.forEach(item -> family.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels.apply(item))
                .value(value.applyAsDouble(item))
                .build()));
        families.metricSnapshot(family.build());
    }

    private <T> void gauge(
            String name, String help, List<T> items, Function<T, Labels> labels, ToDoubleFunction<T> value) {
        GaugeSnapshot.Builder family =
                GaugeSnapshot.builder().name("tapscope_" + name).help(help);
        items.forEach(item -> family.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels.apply(item))
                .value(value.applyAsDouble(item))
                .build()));
        families.metricSnapshot(family.build());
    }
}
