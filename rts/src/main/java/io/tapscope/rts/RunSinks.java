package io.tapscope.rts;

import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.sink.DirectDelivery;
import io.tapscope.rts.sink.JournalDelivery;
import io.tapscope.rts.sink.Sink;
import io.tapscope.rts.sink.SinkStatus;
import io.tapscope.rts.store.Journal;
import io.tapscope.rts.store.JournalHeader;
import io.tapscope.rts.store.LogNode;
import io.tapscope.rts.store.ResultLog;
import io.tapscope.rts.store.ScratchDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sinks of one run. A replay waits for them. Packets that arrive in real time cannot, so their rows go through a
 * journal that lasts as long as the run.
 */
final class RunSinks implements AutoCloseable {
    private final Sink.@Nullable Factory factory;
    private final boolean journals;
    private final Consumer<String> notices;
    private final Map<DirectDelivery, String> direct = new LinkedHashMap<>();
    private final Map<JournalDelivery, String> journaled = new LinkedHashMap<>();
    private final List<ResultLog> logs = new ArrayList<>();
    private @Nullable ScratchDirectory scratch;

    /** Without a {@code factory}, the sinks that queries declare are left out. */
    RunSinks(Sink.@Nullable Factory factory, boolean journals, Consumer<String> notices) {
        this.factory = factory;
        this.journals = journals;
        this.notices = notices;
    }

    boolean serves(Query query) {
        return factory != null && !query.sinks().isEmpty();
    }

    void fit(Query query, Settings settings) {
        if (factory != null) {
            query.fitTo(factory, settings);
        }
    }

    /** The nodes that take a query's rows to its sinks. A journal goes below {@code spillDirectory}. */
    List<Deployment.Sink> attach(Query query, Path spillDirectory) throws IOException {
        if (factory == null || !serves(query)) {
            return List.of();
        }
        query.compile();
        if (journals) {
            return List.of(journal(query, factory, spillDirectory));
        }
        List<Deployment.Sink> nodes = new ArrayList<>();
        for (String text : query.sinks()) {
            DirectDelivery delivery = new DirectDelivery(query.makeSink(text, query.schema(), factory));
            direct.put(delivery, query.name());
            nodes.add((_, clock) -> delivery.following(clock));
        }
        return nodes;
    }

    /** After the engine has stopped: lets the sinks end, and returns those that miss rows. */
    List<Summary.Failure> finish() {
        List<Summary.Failure> failures = new ArrayList<>();
        direct.forEach((delivery, query) -> {
            try {
                delivery.cutShort();
            } catch (UncheckedIOException failure) {
                failures.add(new Summary.Failure(query, failure));
            }
        });
        logs.forEach(log -> log.finish(null));
        JournalDelivery.endAll(List.copyOf(journaled.keySet()));
        journaled.forEach((delivery, query) -> {
            SinkStatus status = delivery.status();
            if (status.behind() + status.lost() > 0) {
                String loss = (status.behind() + status.lost()) + " did not reach the sink '" + status.sink() + "'";
                failures.add(new Summary.Failure(query, new UncheckedIOException(new IOException(loss))));
            }
        });
        direct.clear();
        journaled.clear();
        return failures;
    }

    @Override
    public void close() throws IOException {
        var _ = finish();
        try (var _ = scratch) {
            for (ResultLog log : logs) {
                log.journal().close();
            }
        }
    }

    private Deployment.Sink journal(Query query, Sink.Factory sinks, Path spillDirectory) throws IOException {
        scratch = scratch == null ? new ScratchDirectory(spillDirectory) : scratch;
        JournalHeader header = JournalHeader.of(query.name(), "", query.schema(), Long.MAX_VALUE);
        ResultLog log = new ResultLog(
                Journal.open(scratch.resolve(query.name()), header, Limits.DEFAULTS.quotaBytes()), notices);
        logs.add(log);
        for (String text : query.sinks()) {
            JournalDelivery delivery =
                    new JournalDelivery(text, query.makeSink(text, header.schema(), sinks), log, notices);
            journaled.put(delivery, query.name());
            delivery.start();
        }
        return (context, clock) -> new LogNode(log, query.schema(), context, clock);
    }
}
