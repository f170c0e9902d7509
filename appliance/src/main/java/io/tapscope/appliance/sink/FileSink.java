package io.tapscope.appliance.sink;

import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes a file for each interval that has rows, and another whenever one has grown too large. */
final class FileSink implements Sink {
    private static final long USUAL_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final long USUAL_BYTES = 1L << 30;

    private final Format format;
    private final Schema schema;
    private final RowTimes times;
    private final FileSeries series;
    private final TupleBatch part;
    private final long everyNanos;
    private final long mostBytes;
    private final long overlapNanos;
    private @Nullable Current current;

    /** The interval of the current file or, once the clock has ended that, the next. */
    private long startNanos;

    private long end;
    private boolean followsCut;
    private boolean isLive;

    /** Sliding windows before this time began before the last cut. */
    private long wholeFromNanos;

    /** Whether the current file may lack packets. */
    private boolean partial;

    private record Current(FileSeries.Draft draft, RowSink rows) {}

    FileSink(Format format, Path directory, SinkText text, Subject subject, boolean ofRun) {
        format.check(subject.schema());
        this.format = format;
        schema = subject.schema();
        times = new RowTimes(subject);
        part = new TupleBatch(new Layout(schema));
        overlapNanos = subject.shape().overlapNanos();
        everyNanos = text.nanos("every", USUAL_NANOS);
        mostBytes = text.bytes("size", USUAL_BYTES);
        series = new FileSeries(
                directory, subject.query(), format.extension(), text.count("keep", Long.MAX_VALUE, 1_000_000), ofRun);
    }

    @Override
    public void open(Ledger ledger) throws IOException {
        startNanos = Long.MIN_VALUE / 2;
        followsCut = false;
        partial = false;
        isLive = ledger.isLive();
        series.open(ledger);
    }

    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException {
        int from = 0;
        for (int i = 0; i < rows.size(); i++) {
            long nanos = times.of(rows.row(i), clockNanos);
            // A late row joins the current file, unless the clock is that far back too.
            if (nanos >= startNanos + everyNanos || Math.max(nanos, clockNanos) < startNanos - everyNanos) {
                append(rows, from, i, position);
                publish();
                startNanos = RowTimes.floor(nanos, everyNanos);
                from = i;
            }
            if (followsCut) {
                wholeFromNanos = nanos + Math.min(overlapNanos, Long.MAX_VALUE / 2) + 1;
                followsCut = false;
                partial = true;
            }
            // A stop makes all open windows report early, and those of a long range fill several files.
            partial |= overlapNanos > 0 && (nanos < wholeFromNanos || (isLive && times.isEarly(nanos, clockNanos)));
        }
        append(rows, from, rows.size(), position);
        if (current != null && current.draft.bytes() + current.rows.heldBytes() >= mostBytes) {
            publish();
        }
    }

    @Override
    public void advance(long clockNanos) throws IOException {
        if (current != null && times.settled(clockNanos) >= startNanos + everyNanos) {
            publish();
            startNanos += everyNanos;
        }
    }

    @Override
    public void cut() throws IOException {
        partial = true;
        publish();
        followsCut = true;
    }

    @Override
    public void finish() throws IOException {
        publish();
    }

    @Override
    public void close() {
        if (current != null) {
            current.draft.discard();
            current = null;
        }
    }

    private void append(TupleBatch rows, int from, int to, long position) throws IOException {
        if (from == to) {
            return;
        }
        if (current == null) {
            FileSeries.Draft draft = series.begin(startNanos, position + from);
            current = new Current(draft, format.sink(schema, draft));
        }
        current.rows.accept(part.wrap(rows.row(from), to - from));
        end = position + to;
    }

    private void publish() throws IOException {
        if (current != null) {
            current.rows.accept(Command.END);
            series.publish(current.draft, partial, end);
            current = null;
        }
        partial = false;
    }
}
