package io.tapscope.appliance.control;

import io.tapscope.appliance.output.NumberedSink;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.appliance.report.Failures;
import io.tapscope.appliance.report.JsonReports;
import io.tapscope.appliance.report.TextReports;
import io.tapscope.appliance.sink.Gauges;
import io.tapscope.appliance.sink.MetricsReport;
import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.From;
import io.tapscope.rts.GapException;
import io.tapscope.rts.Limits;
import io.tapscope.rts.NodeStatus;
import io.tapscope.rts.Peek;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Server;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Watch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Carries out requests on a server, however they arrive. */
public final class Commands {
    static final int MAX_WATCHES = 256;

    /** A silent watch is sent its position this often, which shows whether its client is still there. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(1);

    private static final int GATHERED_BYTES = 256 << 10;

    private static final long NO_POSITION = -1;

    private final Server server;
    private final Gauges gauges;

    private final Semaphore watches = new Semaphore(MAX_WATCHES);

    public Commands(Server server, Gauges gauges) {
        this.gauges = gauges;
        this.server = server;
    }

    /** Ends the reply, with an error if the request fails. It throws only if the client has left. */
    public void answer(Request request, Reply reply) throws IOException, InterruptedException {
        boolean watching = request.isWatch() && watches.tryAcquire();
        try {
            if (request.isWatch() && !watching) {
                throw new IOException("a server has at most " + MAX_WATCHES + " subscribers; end some");
            }
            execute(request, reply);
            reply.done();
        } catch (QueryException | IllegalArgumentException wrong) {
            reply.error(String.valueOf(wrong.getMessage()), true);
        } catch (IOException failure) {
            reply.error(Failures.describe(failure), false);
        } catch (RuntimeException | StackOverflowError failure) {
            reply.error("internal error in the server: " + failure, false);
        } finally {
            watches.release(watching ? 1 : 0);
        }
    }

    /** Throws a {@link QueryException} if there is no query of this name. */
    public void require(String name) {
        // The list has those too that no longer compile, and only the status knows CaptureStats.
        if (!isListed(name)) {
            server.status(name);
        }
    }

    private boolean isListed(String name) {
        return server.list().stream().anyMatch(query -> query.name().equalsIgnoreCase(name));
    }

    private void execute(Request request, Reply reply) throws IOException, InterruptedException {
        switch (request) {
            case Request.Submit submit -> {
                Limits limits = new Limits(
                        submit.memoryBytes(), submit.quotaBytes(), Duration.ofMillis(submit.retentionMillis()));
                reply.text(
                        String.join("\n", server.submit(submit.scripts(), submit.parameters(), limits, submit.sinks()))
                                + "\n");
            }
            case Request.Change change -> server.set(change.name(), change.parameters(), change.memoryBytes());
            case Request.Check check -> reply.text(EditorAnswers.check(server, check));
            case Request.Explain explain -> reply.text(EditorAnswers.plan(server.explain(explain.name())));
            case Request.ListWords _ -> reply.text(EditorAnswers.words(server.vocabulary()));
            case Request.ListReady _ -> reply.text(EditorAnswers.readyQueries());
            case Request.Drop drop -> server.drop(drop.name());
            case Request.ListQueries list ->
                reply.text(
                        list.json()
                                ? server.list().stream()
                                        .map(query -> JsonReports.line(JsonReports.of(query)))
                                        .collect(Collectors.joining())
                                : TextReports.queries(server.list()));
            case Request.Stats stats -> reply.text(statistics(stats.name(), stats.json()));
            case Request.Metrics _ -> reply.text(MetricsReport.of(server.stats(), server.list(), gauges.samples()));
            case Request.Look look -> peek(look, reply);
            case Request.Top top -> new Snapshots(server, top.name(), reply).send();
            case Request.Subscribe subscribe -> watch(subscribe, reply);
        }
    }

    private String statistics(@Nullable String name, boolean json) {
        List<QueryStatus> queries = name == null ? server.list() : List.of(server.status(name));
        Set<String> names = queries.stream().map(QueryStatus::name).collect(Collectors.toSet());
        boolean isBuiltIn = name != null && !isListed(name);
        Summary summary = server.stats();
        List<NodeStatus> nodes = summary.nodes().stream()
                .filter(node -> isBuiltIn ? node.query().equals(CaptureStats.QUERY) : names.contains(node.query()))
                .toList();
        if (!json) {
            return TextReports.statistics(summary, nodes, queries);
        }
        Map<String, @Nullable Object> report = JsonReports.of(summary, nodes);
        report.put(
                "subscriber_drops",
                queries.stream().mapToLong(QueryStatus::subscriberDrops).sum());
        report.put("queries", queries.stream().map(JsonReports::of).toList());
        return JsonReports.line(report);
    }

    private void peek(Request.Look request, Reply reply) throws IOException {
        Peek peek = server.peek(request.name());
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        RowSink sink = request.format().sink(peek.schema(), lines);
        peek.forEachBatch(sink::accept);
        send(Command.END, sink, lines, NO_POSITION, reply);
    }

    private void watch(Request.Subscribe request, Reply reply) throws IOException, InterruptedException {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        Function<Schema, RowSink> sinkOf = schema -> request.format().sink(schema, lines);
        try (Watch watch = server.watch(request.name(), from(request.from()));
                NumberedSink numbered =
                        request.positions() ? new NumberedSink(watch.schema(), watch::position, sinkOf) : null) {
            RowSink sink = numbered != null ? numbered : sinkOf.apply(watch.schema());
            for (boolean more = true; more; ) {
                send(new Command.Heartbeat(0), sink, lines, watch.position(), reply);
                long position = watch.position();
                try {
                    do {
                        more = watch.pollBatch(KEEP_ALIVE, sink::accept);
                        position = watch.position();
                    } while (watch.isBehind() && lines.size() < GATHERED_BYTES);
                } catch (GapException gap) {
                    send(new Command.Heartbeat(0), sink, lines, position, reply);
                    reply.gap(String.valueOf(gap.getMessage()));
                }
            }
            send(Command.END, sink, lines, watch.position(), reply);
            if (watch.failure() != null) {
                throw stopped(request.name(), watch.failure());
            }
        }
    }

    static IOException stopped(String query, @Nullable String failure) {
        return new IOException("query " + query + " stopped: " + failure);
    }

    /** The command makes the sink write what it holds. */
    private static void send(Command command, RowSink sink, ByteArrayOutputStream lines, long position, Reply reply)
            throws IOException {
        sink.accept(command);
        reply.rows(lines.toByteArray(), position);
        lines.reset();
    }

    private static From from(@Nullable String text) {
        if (text == null || text.equals("start")) {
            return text == null ? From.NOW : From.OLDEST;
        }
        if (text.matches("@?\\d{1,16}")) {
            return text.startsWith("@")
                    ? new From.Time(Instant.ofEpochSecond(Long.parseLong(text.substring(1))))
                    : new From.Position(Long.parseLong(text));
        }
        try {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
            return new From.Time(
                    Instant.from(time instanceof LocalDateTime local ? local.atZone(ZoneId.systemDefault()) : time));
        } catch (DateTimeException wrong) {
            throw new IllegalArgumentException(
                    "--from takes start, a position, or a time such as 2027-01-04T12:00:00Z or @1799064000, not '"
                            + text + "'",
                    wrong);
        }
    }
}
