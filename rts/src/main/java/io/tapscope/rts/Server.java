package io.tapscope.rts;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.registry.node.Parameters;
import io.tapscope.rts.engine.Capture;
import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.engine.EngineThread;
import io.tapscope.rts.sink.JournalDelivery;
import io.tapscope.rts.sink.Sink;
import io.tapscope.rts.store.Journals;
import io.tapscope.rts.store.SavedQuery;
import io.tapscope.rts.store.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Standing queries over one source, which can be added, changed and dropped while it runs. They and their rows are kept
 * in a state directory, and a server that starts on it takes them up again. Any thread may call it.
 *
 * <p>A wrong query, name or value throws a {@link QueryException}, and changes nothing.
 */
public final class Server implements AutoCloseable {
    private final StateDirectory state;
    private final Consumer<String> notices;
    private final Capture capture;
    private final Budgets budgets;
    private final Roster roster;
    private final EngineThread engine;
    private final Housekeeper housekeeper;
    private final Reloader reloader;
    private final long startNanos = System.nanoTime();

    /** Taken before the server's own lock to add or end queries, so that only those wait for a drop's sinks. */
    private final Object membership = new Object();

    private boolean capturing;
    private boolean closed;
    private boolean released;

    private Server(
            Queries queries,
            Capture capture,
            StateDirectory state,
            Settings settings,
            Sink.Factory sinks,
            @Nullable List<Script> scripts,
            Consumer<String> notices)
            throws IOException {
        this.state = state;
        this.notices = notices;
        this.capture = capture;
        budgets = Budgets.ofServer(settings, state);
        Journals journals = new Journals(state);
        roster = new Roster(queries, state, journals, budgets, sinks, notices);
        deliveries(roster.running()).forEach(JournalDelivery::start);
        try {
            if (scripts != null) {
                reconcile(scripts);
            }
            engine = new EngineThread(capture, deployments(roster.running()), settings.sharing());
        } catch (IOException | RuntimeException failure) {
            endJournals();
            throw failure;
        }
        capturing = true;
        housekeeper = new Housekeeper(engine, roster.running(), journals, notices);
        reloader = new Reloader(queries.surroundings().library(), notices);
    }

    /**
     * Returns once it captures, with the saved queries running.
     *
     * @param notices takes, on any thread, a line about each outage, failed query and full disk
     * @throws IllegalArgumentException if the source's filter or the name of an interface is wrong
     */
    public static Server start(Source source, Path stateDirectory, Settings settings, Consumer<String> notices)
            throws IOException {
        return start(source, stateDirectory, settings, Sink.Factory.NONE, null, notices);
    }

    /**
     * The same, with a way to make the sinks that queries declare.
     *
     * @param scripts null, or those to {@link #reconcile} before the first packet
     */
    public static Server start(
            Source source,
            Path stateDirectory,
            Settings settings,
            Sink.Factory sinks,
            @Nullable List<Script> scripts,
            Consumer<String> notices)
            throws IOException {
        JvmFlags.requireForJournals();
        Queries queries = new Queries(source, new History(null), true);
        Feeds feeds = source.newFeeds();
        Capture capture = source.open(settings, feeds, true);
        StateDirectory state = null;
        try {
            feeds.settle(List.of());
            state = new StateDirectory(stateDirectory);
            return new Server(queries, capture, state, settings, sinks, scripts, notices);
        } catch (IOException | RuntimeException failure) {
            capture.close();
            if (state != null) {
                state.close();
            }
            throw failure;
        }
    }

    /** Starts one or more queries with the default limits, and returns the name of the last. */
    public String submit(String gsql, Map<String, String> parameters) throws IOException {
        return submit(List.of(Script.of(gsql)), parameters, Limits.DEFAULTS).getLast();
    }

    /** Starts all queries of these scripts, or none, and returns their names. They see every packet from now on. */
    public List<String> submit(List<Script> scripts, Map<String, String> parameters, Limits limits) throws IOException {
        return submit(scripts, parameters, limits, List.of());
    }

    /** The same, with further sinks for the last query. */
    public List<String> submit(List<Script> scripts, Map<String, String> parameters, Limits limits, List<String> sinks)
            throws IOException {
        synchronized (membership) {
            return add(scripts, parameters, limits, sinks, List.of());
        }
    }

    /** The caller holds {@link #membership}. */
    synchronized List<String> add(
            List<Script> scripts,
            Map<String, String> parameters,
            Limits limits,
            List<String> sinks,
            List<SavedQuery> earlier)
            throws IOException {
        requireOpen();
        int known = roster.running().size();
        List<String> names = roster.admit(scripts, parameters, limits, sinks, earlier).stream()
                .map(StandingQuery::name)
                .toList();
        List<StandingQuery> added = roster.running().stream().skip(known).toList();
        try {
            edit(deployments(added), List.of());
        } catch (IOException refused) {
            for (StandingQuery query : added.reversed()) {
                roster.dismiss(query.name());
                roster.remove(query);
                roster.release(query);
            }
            throw refused;
        }
        deliveries(added).forEach(JournalDelivery::start);
        return names;
    }

    /**
     * Keeps the queries of these scripts running in place of those of the last call, also one before a restart. Scripts
     * are told apart by their origins. One that is wrong gives a notice, and its earlier text stays in force.
     */
    public void reconcile(List<Script> scripts) throws IOException {
        synchronized (membership) {
            new Reconciler(this, state, notices).reconcile(scripts);
        }
    }

    /** Gives parameters of a query new values, from one point of the stream on. Nothing is compiled again. */
    public void set(String name, Map<String, String> parameters) throws IOException {
        set(name, parameters, 0);
    }

    /**
     * The same with a new budget, unless that is 0. The query keeps its state, and spills what no longer fits.
     *
     * @throws IllegalArgumentException if the budget is beyond the server's, or too small for what cannot spill
     */
    public synchronized void set(String name, Map<String, String> parameters, long memoryBytes) throws IOException {
        requireOpen();
        engine.edit(List.of(), List.of(), roster.change(roster.find(name), parameters, memoryBytes));
    }

    /** Checks and compiles scripts as {@link #submit} does, but starts and saves nothing. */
    public synchronized List<Explanation> check(
            List<Script> scripts, Map<String, String> parameters, List<String> sinks) {
        return roster.rehearse(scripts, parameters, sinks);
    }

    public synchronized Explanation explain(String name) {
        return Explanation.of(roster.find(name).query);
    }

    /** What a submitted query can name. */
    public synchronized List<Word> vocabulary() {
        return roster.vocabulary();
    }

    /**
     * Ends a query that no other reads. Its open windows report what they have, and its journal stays until it expires.
     */
    public void drop(String name) throws IOException {
        synchronized (membership) {
            StandingQuery query = remove(name);
            if (query != null) {
                roster.release(query);
            }
        }
    }

    private synchronized @Nullable StandingQuery remove(String name) throws IOException {
        requireOpen();
        StandingQuery query = roster.dismiss(name);
        if (query != null) {
            edit(List.of(), List.of(query.deployment));
            roster.remove(query);
        }
        return query;
    }

    /** Subscribes to a query, or to CaptureStats. */
    public synchronized Watch watch(String name, From from) {
        StandingQuery query = roster.find(name);
        return new Watch(StandingQuery.shown(query.name()), query.log, from);
    }

    /**
     * The rows that a query would give if its open windows closed now. The query goes on as if nobody had looked.
     *
     * @throws QueryException if it has no window, has a step that cannot be copied, or would give over 64 MiB
     */
    public synchronized Peek peek(String name) throws IOException {
        requireOpen();
        return Peek.at(roster.find(name), engine);
    }

    /** The queries, each after the one that it reads. */
    public synchronized List<QueryStatus> list() {
        return roster.list();
    }

    public synchronized QueryStatus status(String name) {
        return roster.status(roster.find(name));
    }

    /** What capture has seen and lost since the start, and the nodes of the registry. */
    public Summary stats() {
        return Summary.of(engine.engine(), List.of(), List.of(), budgets.peakBytes(), startNanos);
    }

    /** Makes {@link #await} return, after the open windows have reported what they have. */
    public synchronized void finish() {
        closed = true;
        engine.finish();
    }

    /** Waits until the server has finished. If it fails instead, this throws. */
    public void await() throws IOException {
        engine.awaitEnd();
    }

    /** Finishes, and releases the source and the state directory. Watches can still read their last rows. */
    @Override
    public void close() throws IOException {
        synchronized (membership) {
            release();
        }
    }

    private synchronized void release() throws IOException {
        if (released) {
            return;
        }
        released = true;
        housekeeper.close();
        reloader.close();
        finish();
        try (state;
                var _ = capture.source()) {
            try {
                engine.awaitEnd();
            } finally {
                endJournals();
            }
        }
    }

    /** Before capture begins, the roster alone decides what it starts with. */
    private void edit(List<Deployment> added, List<Deployment> removed) throws IOException {
        if (capturing) {
            engine.edit(added, removed, Parameters.NONE);
        }
    }

    private void endJournals() throws IOException {
        roster.running().forEach(query -> query.log.finish(query.failure()));
        JournalDelivery.endAll(deliveries(roster.running()));
        for (StandingQuery query : roster.running()) {
            query.log.journal().close();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new QueryException("the server is shutting down");
        }
    }

    private static List<Deployment> deployments(List<StandingQuery> queries) {
        return queries.stream().map(query -> query.deployment).toList();
    }

    private static List<JournalDelivery> deliveries(List<StandingQuery> queries) {
        return queries.stream().flatMap(query -> query.deliveries.stream()).toList();
    }
}
