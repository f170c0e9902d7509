package io.tapscope.rts;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.generate.ParameterValues;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Parameters;
import io.tapscope.rts.sink.JournalDelivery;
import io.tapscope.rts.sink.Sink;
import io.tapscope.rts.store.Journals;
import io.tapscope.rts.store.SavedQuery;
import io.tapscope.rts.store.StateDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries of a server, and their saved form. A change is on disk before it takes effect. The callers take turns.
 */
final class Roster {

    private static final int MAX_SINKS = 256;
    private static final Limits CAPTURE_STATS = new Limits(16 << 20, 256 << 20, Duration.ofDays(7));

    private final Queries queries;
    private final StateDirectory state;
    private final Journals journals;
    private final Budgets budgets;
    private final Sink.Factory sinks;
    private final Consumer<String> notices;

    /** Each comes after the one that it reads, and CaptureStats is first. Any thread may read it. */
    private final List<StandingQuery> running = new CopyOnWriteArrayList<>();

    /** Saved queries that do not compile here, as when an interface is gone. They stay until they are dropped. */
    private final Map<String, QueryStatus> unfit = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private long lastOrder;

    Roster(
            Queries queries,
            StateDirectory state,
            Journals journals,
            Budgets budgets,
            Sink.Factory sinks,
            Consumer<String> notices)
            throws IOException {
        this.queries = queries;
        this.state = state;
        this.journals = journals;
        this.budgets = budgets;
        this.sinks = sinks;
        this.notices = notices;
        Query stats = queries.named(CaptureStats.QUERY);
        // It has a budget of its own, so that it goes on reporting when the queries have used up theirs.
        running.add(new StandingQuery(saved(stats, CAPTURE_STATS), stats, Budget.unlimited(), journals, notices));
        for (SavedQuery saved : state.load()) {
            lastOrder = Math.max(lastOrder, saved.order());
            restore(saved);
        }
    }

    List<StandingQuery> running() {
        return Collections.unmodifiableList(running);
    }

    /**
     * Checks, compiles and saves queries. They are returned in the order of writing, and have no nodes yet. One with
     * the text of an {@code earlier} one gets its parameters and budget.
     */
    List<StandingQuery> admit(
            List<Script> scripts,
            Map<String, String> values,
            Limits limits,
            List<String> sinksOfLast,
            List<SavedQuery> earlier)
            throws IOException {
        List<Query> added = check(scripts, values, earlier);
        Function<Query, Limits> limitsOf = query -> formerSelf(query, earlier)
                .map(saved -> new Limits(saved.memoryBytes(), limits.quotaBytes(), limits.retention()))
                .orElse(limits);
        Map<Query, StandingQuery> admitted = new LinkedHashMap<>();
        try {
            for (Query query : added) {
                if (unfit.containsKey(query.name())) {
                    throw new QueryException(
                            query.definition().span(),
                            "there is another query named " + query.name() + ", which has failed; drop it first");
                }
            }
            attachSinks(added, sinksOfLast);
            for (Query query : added) {
                admit(query, added, limitsOf, admitted);
            }
        } catch (IOException | RuntimeException failure) {
            added.forEach(queries::remove);
            for (StandingQuery query : admitted.values()) {
                state.forget(query.name());
                journals.release(query.log.journal());
            }
            throw failure;
        }
        running.addAll(admitted.values());
        return added.stream().map(query -> requireNonNull(admitted.get(query))).toList();
    }

    /** The plans that these scripts would have if they were admitted now. */
    List<Explanation> rehearse(List<Script> scripts, Map<String, String> values, List<String> sinksOfLast) {
        List<Query> added = check(scripts, values, List.of());
        try {
            attachSinks(added, sinksOfLast);
            return added.stream().map(Explanation::of).toList();
        } finally {
            added.forEach(queries::remove);
        }
    }

    List<Word> vocabulary() {
        return queries.vocabulary();
    }

    /**
     * Checks and saves new values of a query's parameters and, unless it is 0, a new budget. It returns the values that
     * differ from the old.
     */
    Parameters change(StandingQuery query, Map<String, String> values, long memoryBytes) throws IOException {
        if (query.equals(running.getFirst())) {
            throw new QueryException(CaptureStats.STREAM + " is built in, and cannot be changed");
        }
        if (memoryBytes != 0) {
            Settings.requireMemory(memoryBytes);
            query.deployment.budget().requireFit(memoryBytes);
        }
        Parameters given = ParameterValues.assign(List.of(query.query.definition()), values);
        Parameters all = queries.parameters().with(given);
        for (StandingQuery other : running) {
            if (other.query.closure(Query::reads).contains(query.query)) {
                other.query.compiled().check(all);
            }
        }
        Set<String> differing = new HashSet<>(given.values().keySet());
        differing.removeIf(key -> Objects.equals(
                given.values().get(key), queries.parameters().values().get(key)));
        running.forEach(other -> other.query.requireChangeable(given.only(differing)));
        SavedQuery saved = query.saved
                .withParameters(query.query.valuesIn(all))
                .withMemoryBytes(memoryBytes == 0 ? query.saved.memoryBytes() : memoryBytes);
        state.save(saved);
        query.saved = saved;
        if (memoryBytes != 0) {
            query.deployment.budget().resize(memoryBytes);
        }
        queries.change(given);
        return given.only(differing);
    }

    /** Forgets the saved form of a query, and returns it if it has nodes, which must then be removed. */
    @Nullable
    StandingQuery dismiss(String name) throws IOException {
        if (unfit.containsKey(name)) {
            state.forget(name);
            unfit.remove(name);
            return null;
        }
        StandingQuery query = find(name);
        List<String> readers = readersOf(query);
        if (query.equals(running.getFirst())) {
            throw new QueryException(CaptureStats.STREAM + " is built in, and cannot be dropped");
        }
        if (!readers.isEmpty()) {
            throw new QueryException(query.name() + " is read by " + String.join(", ", readers) + "; drop "
                    + (readers.size() == 1 ? "that" : "those") + " first");
        }
        state.forget(query.name());
        return query;
    }

    /** For a query whose nodes are gone. */
    void remove(StandingQuery query) {
        running.remove(query);
        queries.remove(query.query);
        query.log.finish(query.failure());
    }

    /** After {@link #remove}: waits for its sinks. Meanwhile any call but one that adds a query may be made. */
    void release(StandingQuery query) throws IOException {
        JournalDelivery.endAll(query.deliveries);
        journals.release(query.log.journal());
    }

    /** Throws a {@link QueryException} if there is no such query, or it could not be started. */
    StandingQuery find(String name) {
        for (StandingQuery query : running.reversed()) {
            if (StandingQuery.shown(query.name()).equalsIgnoreCase(name)) {
                return query;
            }
        }
        QueryStatus failed = unfit.get(name);
        throw failed != null
                ? new QueryException("query " + failed.name() + " could not be started: " + failed.failure())
                : Queries.unknown(name, list().stream().map(QueryStatus::name).toList());
    }

    List<QueryStatus> list() {
        return Stream.concat(running.stream().skip(1).map(this::status), unfit.values().stream())
                .toList();
    }

    QueryStatus status(StandingQuery query) {
        return query.status(readersOf(query));
    }

    private void restore(SavedQuery saved) throws IOException {
        try {
            Query query = check(
                            List.of(new Script(saved.text(), saved.name(), saved.name())),
                            saved.parameters(),
                            List.of())
                    .getFirst();
            saved.sinks().forEach(query::addSink);
            query.fitTo(sinks, budgets.settings());
            running.add(start(saved, query));
        } catch (QueryException wrong) {
            unfit.put(saved.name(), StandingQuery.statusOf(saved, String.valueOf(wrong.getMessage())));
            notices.accept("query " + saved.name() + " could not be started: " + wrong.getMessage());
        }
    }

    private StandingQuery start(SavedQuery saved, Query query) throws IOException {
        return new StandingQuery(saved, query, budgets.inServer(query, saved.memoryBytes()), journals, notices)
                .withSinks(sinks, notices);
    }

    /** Gives the last query its further sinks, and checks those of all. */
    private void attachSinks(List<Query> added, List<String> sinksOfLast) {
        sinksOfLast.forEach(added.getLast()::addSink);
        if (Stream.concat(running.stream().map(query -> query.query), added.stream())
                        .mapToLong(query -> query.sinks().size())
                        .sum()
                > MAX_SINKS) {
            throw new QueryException("a server has at most " + MAX_SINKS + " sinks; drop some queries");
        }
        added.forEach(query -> query.fitTo(sinks, budgets.settings()));
        added.forEach(Query::requireLocalInputs);
        added.forEach(query -> query.checkSinks(sinks));
    }

    private List<Query> check(List<Script> scripts, Map<String, String> values, List<SavedQuery> earlier) {
        List<Query> added = queries.add(scripts, values);
        try {
            for (Query query : added) {
                formerSelf(query, earlier)
                        .ifPresent(saved -> queries.change(
                                ParameterValues.assign(List.of(query.definition()), saved.parameters())));
            }
            for (Query query : added) {
                Lineage.requireStanding(query.definition(), "");
                query.compiled().check(queries.parameters());
                for (Query upstream : query.upstream()) {
                    if (!added.contains(upstream) && standing(upstream).failure() != null) {
                        throw new QueryException(
                                query.definition().span(),
                                "this reads " + upstream.name() + ", which has failed; submit that anew");
                    }
                }
            }
            return added;
        } catch (RuntimeException wrong) {
            added.forEach(queries::remove);
            throw wrong;
        }
    }

    private static Optional<SavedQuery> formerSelf(Query query, List<SavedQuery> earlier) {
        return earlier.stream()
                .filter(saved -> saved.text().equals(query.definition().span().text()))
                .findFirst();
    }

    private void admit(
            Query query, List<Query> added, Function<Query, Limits> limits, Map<Query, StandingQuery> admitted)
            throws IOException {
        if (!admitted.containsKey(query)) {
            for (Query read : query.reads()) {
                if (added.contains(read)) {
                    admit(read, added, limits, admitted);
                }
            }
            SavedQuery saved = saved(query, limits.apply(query));
            admitted.put(query, start(saved, query));
            state.save(saved);
        }
    }

    private SavedQuery saved(Query query, Limits limits) {
        return new SavedQuery(
                ++lastOrder,
                query.name(),
                query.definition().span().text(),
                query.valuesIn(queries.parameters()),
                limits.memoryBytes(),
                limits.quotaBytes(),
                limits.retention().toMillis(),
                query.addedSinks());
    }

    private StandingQuery standing(Query query) {
        return running.stream()
                .filter(other -> other.query.equals(query))
                .findFirst()
                .orElseThrow();
    }

    private List<String> readersOf(StandingQuery query) {
        return running.stream()
                .filter(other -> other.query.reads().contains(query.query))
                .map(StandingQuery::name)
                .toList();
    }
}
