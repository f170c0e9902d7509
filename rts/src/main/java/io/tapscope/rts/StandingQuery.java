package io.tapscope.rts;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.routing.NodeEntry;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.sink.JournalDelivery;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import io.tapscope.rts.store.JournalHeader;
import io.tapscope.rts.store.Journals;
import io.tapscope.rts.store.LogNode;
import io.tapscope.rts.store.ResultLog;
import io.tapscope.rts.store.SavedQuery;
import io.tapscope.rts.store.SinkProgress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query of a server: what is saved of it, its nodes and its rows. */
final class StandingQuery {
    final Query query;
    final Deployment deployment;
    final ResultLog log;
    final List<JournalDelivery> deliveries = new ArrayList<>();
    volatile SavedQuery saved;

    StandingQuery(SavedQuery saved, Query query, Budget budget, Journals journals, Consumer<String> notices)
            throws IOException {
        this.saved = saved;
        this.query = query;
        JournalHeader header = JournalHeader.of(saved.name(), saved.text(), query.schema(), saved.retentionMillis());
        ResultLog rows = new ResultLog(journals.open(header, saved.quotaBytes()), notices);
        log = rows;
        deployment = query.deployment(
                budget, List.of((context, clock) -> new LogNode(rows, query.schema(), context, clock)));
    }

    /** A sink that cannot be made, as when its destination is gone, only fails: its rows wait in the journal. */
    StandingQuery withSinks(Sink.Factory factory, Consumer<String> notices) throws IOException {
        for (String text : query.sinks()) {
            Sink sink;
            try {
                sink = query.makeSink(text, log.journal().header().schema(), factory);
            } catch (QueryException unfit) {
                sink = new Unfit(
                        String.valueOf(unfit.getMessage()).lines().findFirst().orElseThrow());
            }
            SinkProgress.takeOver(
                    text,
                    log.journal(),
                    old -> !query.sinks().contains(old) && factory.targetOf(old).equals(factory.targetOf(text)));
            deliveries.add(new JournalDelivery(text, sink, log, notices));
        }
        return this;
    }

    /** The name by which users know it. */
    static String shown(String name) {
        return name.equals(CaptureStats.QUERY) ? CaptureStats.STREAM : name;
    }

    String name() {
        return query.name();
    }

    /** What made it stop, here or in a query that it reads; null if nothing did. */
    @Nullable
    String failure() {
        List<NodeEntry> entries = new ArrayList<>(deployment.entries().reversed());
        for (int i = 0; i < entries.size(); i++) {
            NodeEntry entry = entries.get(i);
            entry.inputs().stream().filter(input -> !entries.contains(input)).forEach(entries::add);
            RuntimeException cause = entry.failure();
            if (cause != null) {
                String where = entry.spec().query().equals(name())
                        ? ""
                        : "it reads " + shown(entry.spec().query()) + ", which stopped: ";
                return where + (cause instanceof LimitException ? cause.getMessage() : "internal error: " + cause);
            }
        }
        return null;
    }

    QueryStatus status(List<String> readers) {
        String failure = failure();

        return new QueryStatus(
                shown(name()),
                saved.text(),
                failure != null
                        ? QueryStatus.State.FAILED
                        : log.hasEnded() ? QueryStatus.State.ENDED : QueryStatus.State.RUNNING,
                failure,
                query.schema(),
                query.shape(),
                saved.parameters(),
                query.reads().stream().map(read -> shown(read.name())).toList(),
                readers,
                new Limits(
                        Math.max(Settings.MIN_MEMORY_BYTES, deployment.budget().limitBytes()),
                        saved.quotaBytes(),
                        Duration.ofMillis(saved.retentionMillis())),
                deployment.budget().usedBytes(),
                log.journal().bytes(),
                log.firstAvailable(0),
                log.end(),
                log.journalTrouble(),
                log.subscribers(),
                log.droppedRows(),
                deliveries.stream().map(JournalDelivery::status).toList());
    }

    /** For a saved query that could not be started again. */
    static QueryStatus statusOf(SavedQuery saved, String failure) {
        Limits limits = new Limits(saved.memoryBytes(), saved.quotaBytes(), Duration.ofMillis(saved.retentionMillis()));
        return new QueryStatus(
                saved.name(),
                saved.text(),
                QueryStatus.State.FAILED,
                failure,
                null,
                null,
                saved.parameters(),
                List.of(),
                List.of(),
                limits,
                0,
                0,
                0,
                0,
                null,
                0,
                0,
                List.of());
    }

    private record Unfit(String cause) implements Sink {
        @Override
        public void open(Ledger ledger) throws IOException {
            throw new IOException(cause);
        }

        @Override
        public void write(TupleBatch rows, long position, long clockNanos) {
            throw new IllegalStateException("it never opens");
        }
    }
}
