package io.tapscope.appliance.sink;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.output.CellWriter;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows a query's latest window to Prometheus: each number of a row is a series, and the row's keys are its labels. */
final class GaugeSink implements Sink {
    private static final List<String> OWN_LABELS = List.of("query", "column");
    private static final List<String> RESERVED_LABELS = List.of("job", "instance", "le", "quantile");
    private static final int LONGEST_LABELS = 1024;
    private static final long USUAL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Gauges gauges;
    private final Subject subject;
    private final Layout layout;
    private final RowTimes times;
    private final List<String> labelNames = new ArrayList<>(OWN_LABELS);
    private final List<CellWriter> labels = new ArrayList<>();
    private final List<Integer> measures;
    private final long mostSeries;
    /** 0 if the query decides. */
    private final long keepNanos;

    /** By their labels, with the one that was set last at the end. */
    private final SequencedMap<List<String>, Held> held = new LinkedHashMap<>();

    private @Nullable Ledger ledger;
    private boolean changed;

    private record Held(long nanos, List<Gauges.Sample> samples) {}

    GaugeSink(Gauges gauges, SinkText text, Subject subject) {
        this.gauges = gauges;
        this.subject = subject;
        layout = new Layout(subject.schema());
        times = new RowTimes(subject);
        mostSeries = text.count("series", 1000, 100_000);
        keepNanos = text.nanos("keep", 0);
        String more = text.option("labels");
        Set<Integer> keys = new TreeSet<>(subject.shape().keys());
        Stream.of(more == null ? new String[0] : more.split("\\s*[+ ]\\s*"))
                .forEach(name -> keys.add(subject.schema().indexOf(name)));
        keys.forEach(this::addLabel);
        measures = subject.shape().measures().stream()
                .filter(column -> !keys.contains(column))
                .toList();
        if (measures.stream().map(subject.schema().names()::get).distinct().count() != Math.max(1, measures.size())) {
            throw new IllegalArgumentException("a prometheus sink needs numbers to show, each with a name of its own");
        }
    }

    @Override
    public void open(Ledger progress) throws IOException {
        if (!gauges.claim(subject.query())) {
            throw new IOException("its query has another prometheus sink");
        }
        ledger = progress;
    }

    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException {
        long windowNanos = subject.windowNanos().getAsLong();
        long lost = 0;
        for (int i = 0; i < rows.size(); i++) {
            long row = rows.row(i);
            long nanos = RowTimes.floor(times.of(row, clockNanos), Math.max(1, windowNanos));
            List<String> values = labels.stream().map(label -> label.text(row)).toList();
            expire(nanos, windowNanos);
            held.remove(values);
            if ((held.size() + 1L) * measures.size() > mostSeries
                    || values.stream().mapToInt(String::length).sum() > LONGEST_LABELS) {
                lost++;
            } else {
                held.put(values, new Held(nanos, samplesOf(row, values)));
            }
        }
        changed = true;
        if (lost > 0) {
            requireNonNull(ledger)
                    .lose(
                            lost,
                            "they exceed " + mostSeries + " series, or labels of 1 KiB; add a LIMIT, or raise series");
        }
        requireNonNull(ledger).acknowledge(position + rows.size());
    }

    /** A scrape sees whole windows, since this is called only between them. */
    @Override
    public void advance(long clockNanos) {
        long windowNanos = subject.windowNanos().getAsLong();
        expire(RowTimes.floor(times.latest(clockNanos), Math.max(1, windowNanos)), windowNanos);
        if (changed) {
            gauges.publish(
                    subject.query(),
                    held.values().stream().flatMap(row -> row.samples.stream()).toList());
            changed = false;
        }
    }

    @Override
    public void close() {
        if (ledger != null) {
            gauges.release(subject.query());
            held.clear();
            ledger = null;
        }
    }

    /** A row from much later than now was given before the clock stepped back. */
    private void expire(long nowNanos, long windowNanos) {
        long lifeNanos = keepNanos > 0 ? keepNanos : windowNanos > 0 ? windowNanos : USUAL_NANOS;
        while (!held.isEmpty()) {
            long age = nowNanos - held.firstEntry().getValue().nanos;
            if (age < lifeNanos && age > -lifeNanos - USUAL_NANOS) {
                return;
            }
            held.pollFirstEntry();
            changed = true;
        }
    }

    private List<Gauges.Sample> samplesOf(long row, List<String> keys) {
        List<Gauges.Sample> samples = new ArrayList<>();
        for (int column : measures) {
            Slot slot = layout.slot(column);
            if (!slot.isNull(row)) {
                double value = slot.type().toDouble(slot.lane(0).read(row));
                List<String> values = new ArrayList<>(
                        List.of(subject.query(), subject.schema().column(column).name()));
                values.addAll(keys);
                samples.add(new Gauges.Sample(labelNames, values, value));
            }
        }
        return samples;
    }

    private void addLabel(int column) {
        String given = subject.schema().column(column).name();
        String name = given.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z][a-z0-9_]*") || labelNames.contains(name) || RESERVED_LABELS.contains(name)) {
            throw new IllegalArgumentException(
                    "the column " + given + " cannot be a label of Prometheus; give it another name with AS");
        }
        labelNames.add(name);
        labels.add(CellWriter.plain(layout.slot(column)));
    }
}
