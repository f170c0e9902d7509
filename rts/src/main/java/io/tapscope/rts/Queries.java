package io.tapscope.rts;

import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.analyze.Catalog;
import io.tapscope.codegen.analyze.Surroundings;
import io.tapscope.codegen.generate.ClassCache;
import io.tapscope.codegen.generate.ParameterValues;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.share.SharingText;
import io.tapscope.codegen.split.Splitter;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.protocol.Protocol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set of queries that can read each other by name. On its own, with no source, it checks and explains them. */
public final class Queries {
    private static final int MOST_OF_SERVER = 1000;
    private static final int MOST_OF_RUN = 3000;
    private static final int MOST_WITH_OWN_CODE = 8;

    private static final int MOST_EARLY_WINDOWS_OF_SERVER = 1000;

    private final Surroundings surroundings;
    private final ClassCache classes;
    private final History history;
    private final Source source;
    private final Catalog catalog;
    private final boolean standing;
    private final List<Query> queries = new ArrayList<>();
    private volatile Parameters parameters = Parameters.NONE;
    private @Nullable Query captureStats;

    public Queries() {
        this(Source.none());
    }

    /** With the interfaces, feeds, files and plug-ins of a source, which is not opened. */
    public Queries(Source source) {
        this(source, source.newHistory(), false);
    }

    Queries(Source source, History history, boolean standing) {
        this.history = history;
        this.source = source;
        this.standing = standing;
        surroundings = source.surroundings(history, standing);
        classes = ClassCache.of(surroundings.extensions().loader());
        catalog = new Catalog(surroundings, standing ? MOST_OF_SERVER : MOST_OF_RUN);
    }

    /**
     * Adds the queries of these scripts, and returns them in order.
     *
     * @param values each goes to every one of these queries that declares a parameter of that name
     * @throws QueryException if a query or a value is wrong; nothing is added then
     */
    public List<Query> add(List<Script> scripts, Map<String, String> values) {
        List<NamedQuery> analyzed = catalog.analyze(scripts);
        List<Query> added = analyzed.stream()
                .map(query -> new Query(Splitter.split(query), this))
                .toList();
        parameters = parameters.with(ParameterValues.defaults(analyzed)).with(ParameterValues.assign(analyzed, values));
        catalog.add(analyzed);
        queries.addAll(added);
        return added;
    }

    public List<Query> all() {
        return List.copyOf(queries);
    }

    /** The keywords, functions, streams and columns that its queries can name, for completion. */
    public List<Word> vocabulary() {
        return Vocabulary.of(surroundings);
    }

    /** The streams above packets that its queries can read. */
    public List<Protocol> protocols() {
        return surroundings.extensions().protocols();
    }

    /**
     * The query of this name, in any case.
     *
     * @throws QueryException if there is none
     */
    public Query named(String name) {
        for (Query query : queries) {
            if (query.name().equalsIgnoreCase(name)) {
                return query;
            }
        }
        if (name.equals(CaptureStats.QUERY)) {
            if (captureStats == null) {
                captureStats = new Query(Splitter.split(CaptureStats.define(surroundings)), this);
            }
            return captureStats;
        }
        throw unknown(name, queries.stream().map(Query::name).toList());
    }

    /** What these queries would share if they all ran; empty if nothing. */
    public String explainSharing() {
        Set<Query> ordered = new LinkedHashSet<>();
        queries.forEach(query -> ordered.addAll(query.closure(Query::upstream)));
        return SharingText.of(ordered.stream().map(Query::plan).toList());
    }

    /** What the source's offload would do for these queries if they all ran, and why. */
    public String explainOffload(Settings settings) {
        return source.offloadOptions(settings)
                .explain(
                        queries.stream()
                                .flatMap(query -> query.plan().nodes().stream())
                                .toList(),
                        queries.stream().anyMatch(query -> query.plan().needsWholeFrames()));
    }

    static QueryException unknown(String name, List<String> names) {
        String advice = names.isEmpty() ? "there are none" : "the queries are " + String.join(", ", names);
        return new QueryException("there is no query named " + name + Suggestions.remedy(name, names, advice));
    }

    /** For a query that no other reads, or whose readers go too. */
    void remove(Query query) {
        Set<String> kept = new HashSet<>(parameters.values().keySet());
        query.declared().forEach(parameter -> kept.remove(parameter.key()));
        parameters = parameters.only(kept);
        catalog.remove(query.name());
        queries.remove(query);
    }

    Parameters parameters() {
        return parameters;
    }

    void change(Parameters changed) {
        parameters = parameters.with(changed);
    }

    TapRun newTapRun(Settings settings) {
        return source.newTapRun(settings, standing);
    }

    History history() {
        return history;
    }

    Surroundings surroundings() {
        return surroundings;
    }

    ClassCache classes() {
        return classes;
    }

    /** A day of one-second slides, all at once, would stall a server and push a journal's real rows out. */
    int mostEarlyWindows() {
        return standing ? MOST_EARLY_WINDOWS_OF_SERVER : Integer.MAX_VALUE;
    }

    /** Whether sharing generated code saves more time than having literals in it. */
    boolean areMany() {
        return queries.size() > MOST_WITH_OWN_CODE;
    }
}
