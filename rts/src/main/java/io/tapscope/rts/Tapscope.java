package io.tapscope.rts;

import io.tapscope.capture.source.InputChangedException;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.rts.engine.Capture;
import io.tapscope.rts.sink.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of queries over one source of packets. It is for a single thread, apart from {@link #progress},
 * {@link #lostPackets}, {@link #finish} and {@link #stop}. For queries that come and go, use a {@link Server}.
 *
 * <pre>{@code
 * try (Tapscope tapscope = Tapscope.open(Path.of("trace.pcap"))) {
 *     tapscope.add("SELECT srcIP, count(*) AS packets FROM IP GROUP BY srcIP")
 *             .subscribe(row -> System.out.println(row.get("srcIP") + " " + row.getLong("packets")));
 *     tapscope.run();
 * }
 * }</pre>
 */
public final class Tapscope implements AutoCloseable {
    private final Capture capture;
    private final Settings settings;
    private final Queries queries;
    private final Feeds feeds;
    private final boolean recorded;
    private final boolean endless;
    private final boolean realTime;
    private final boolean hasPackets;
    private final Run.Requests requests = new Run.Requests();
    private Runnable ready = () -> {};
    private RunSinks sinks = new RunSinks(null, false, _ -> {});
    private boolean used;
    private boolean running;
    private boolean closed;

    private Tapscope(Source source, Settings settings) throws IOException {
        JvmFlags.requireForRuns();
        this.settings = settings;
        feeds = source.newFeeds();
        recorded = source.isRecorded();
        capture = source.open(settings, feeds, false);
        try {
            queries = new Queries(source);
        } catch (RuntimeException brokenPlugin) {
            capture.close();
            throw brokenPlugin;
        }
        endless = source.isEndless();
        realTime = source.isRealTime();
        hasPackets = source.hasPackets();
    }

    /** Opens capture files, directories of them or named pipes as one stream, with the default settings. */
    public static Tapscope open(Path... paths) throws IOException {
        return open(List.of(paths), Settings.defaults());
    }

    public static Tapscope open(List<Path> paths, Settings settings) throws IOException {
        return open(Source.files(paths), settings);
    }

    /**
     * Opens any source. Interfaces are captured only from {@link #run} on.
     *
     * @throws IllegalArgumentException if its filter or the name of an interface is wrong
     */
    public static Tapscope open(Source source, Settings settings) throws IOException {
        return new Tapscope(source, settings);
    }

    /**
     * Adds one or more queries, and returns the last.
     *
     * @throws QueryException if one is wrong; none is added then
     */
    public Query add(String gsql) {
        return add(gsql, Map.of());
    }

    /** Adds queries with values for their parameters, spelt as on the command line. */
    public Query add(String gsql, Map<String, String> parameters) {
        return queries.add(List.of(Script.of(gsql)), parameters).getLast();
    }

    /** All queries that have been added, and the way to add several scripts that read each other. */
    public Queries queries() {
        return queries;
    }

    /** Whether the source goes on until {@link #finish}. */
    public boolean isEndless() {
        return endless;
    }

    /**
     * Has {@link #run} deliver to the {@link Query#sinks} too, which it otherwise leaves out.
     *
     * @param notices takes, on any thread, a line when a sink of a live source fails or recovers
     */
    public void deliverWith(Sink.Factory factory, Consumer<String> notices) {
        sinks = new RunSinks(factory, realTime, notices);
    }

    /** Has {@link #run} call an action once it captures, before any row. */
    public void whenReady(Runnable action) {
        ready = action;
    }

    /**
     * Runs the queries that have subscribers, to the end of the input or until {@link #finish}. Subscribers are called
     * on this thread. A slow one slows a replay and loses nothing; live, it makes its query drop packets. A source can
     * be run once.
     *
     * @throws QueryException if the input has no end, and a query could give its rows only then
     * @throws IncompleteRunException after all other rows are delivered, if an input is damaged or a query or
     *     subscriber failed
     * @throws InputChangedException if a file is cut short while it is read
     */
    public Summary run() {
        return execute(null);
    }

    /** The same, but it ends the input after this time, so a query needs no window. */
    public Summary run(Duration duration) {
        return execute(duration);
    }

    /** The share of the input that has been read, from 0 to 1, or NaN if its size is unknown. */
    public double progress() {
        return capture.source().progress();
    }

    /** The packets that were dropped, shed or late so far. */
    public long lostPackets() {
        Supplier<Summary> soFar = requests.soFar;
        return soFar == null ? 0 : soFar.get().lostPackets(_ -> true);
    }

    /** Ends the input here. The open windows report what they have, and {@link #run} returns. */
    public void finish() {
        requests.finish = true;
    }

    /** Makes {@link #run} return soon. Windows that are still open are discarded, since they would be incomplete. */
    public void stop() {
        requests.stop = true;
    }

    @Override
    public void close() {
        if (running) {
            throw new IllegalStateException("the run is under way; call stop() and let it return first");
        }
        if (!closed) {
            closed = true;
            capture.close();
        }
    }

    private Summary execute(@Nullable Duration duration) {
        if (used || closed) {
            throw new IllegalStateException("this source has been run or closed; open it again");
        }
        Run run = new Run(capture, settings, queries, sinks);
        for (Query query : run.queries()) {
            if (!hasPackets && query.needsInput()) {
                throw new QueryException(
                        "no input; name a capture with -r FILE, standard input with -r -, or an interface"
                                + " with -i NAME");
            }
            if (endless && duration == null) {
                Lineage.requireStanding(query.definition(), ", or end the run with --duration");
            }
        }
        feeds.settle(
                feeds.all.isEmpty()
                        ? List.of()
                        : run.queries().stream()
                                .flatMap(query ->
                                        Lineage.steps(query.definition().plan()).stream())
                                .flatMap(step -> step instanceof Plan.Records records
                                        ? Stream.of(records.feed())
                                        : Stream.empty())
                                .distinct()
                                .toList());
        used = true;
        running = true;
        try (var _ = sinks) {
            Summary summary = run.execute(duration, requests, ready, !recorded);
            if (summary.hasErrors()) {
                throw new IncompleteRunException(summary);
            }
            return summary;
        } catch (IOException refused) {
            throw new CaptureException(refused);
        } finally {
            running = false;
        }
    }
}
