package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.generate.ParameterValues;
import io.tapscope.codegen.generate.QuerySource;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Reach;
import io.tapscope.codegen.plan.Shapes;
import io.tapscope.codegen.split.ClusterPlan;
import io.tapscope.codegen.split.ClusterSplitter;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.PlanText;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.cluster.Publication;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A query as it runs over many taps. A tap and a cluster that are given the same text come to the same one. */
public final class Distributed {
    private final Query query;
    private final Queries set;
    private final List<QueryPlan> parts;
    private final ClusterPlan plan;
    private final Parameters parameters;
    private final Set<String> keyParameters;
    private @Nullable CompiledQuery compiled;

    Distributed(Query query, Queries set) {
        this.query = query;
        this.set = set;
        parts = query.closure(Query::wholeUpstream).stream()
                .map(Query::wholePlan)
                .toList();
        plan = ClusterSplitter.split(parts);
        parameters = query.parameters();
        keyParameters = Lineage.keyParameters(query.definition().plan());
    }

    public String name() {
        return query.name();
    }

    public ClusterPlan plan() {
        return plan;
    }

    /** The values at its start. */
    public Parameters parameters() {
        return parameters;
    }

    public Shape shape() {
        return Shapes.of(query.definition().plan(), parameters);
    }

    public Reach reach() {
        return Reach.of(query.definition().plan(), parameters);
    }

    public Schema schema() {
        return query.wholePlan().schema();
    }

    /**
     * Differs if rows would mean something else. It covers the text, apart from DEFINE blocks, in which taps may
     * differ; the parameters that keys depend on; and what the compiler has made of the cluster's share.
     */
    public long fingerprint() {
        StringBuilder text =
                new StringBuilder(new TreeMap<>(parameters.only(keyParameters).values()).toString());
        for (Query part : query.closure(Query::reads)) {
            text.append(part.definition().span().text().replaceAll("(?is)\\bDEFINE\\s*\\{.*?}|\\s|;", ""));
        }
        plan.inCluster().nodes().forEach(node -> text.append(PlanText.of(node)));
        plan.ports().forEach(port -> port.schema().columns().forEach(column -> text.append(" " + column.bits())));
        return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).getMostSignificantBits();
    }

    /**
     * Compiles the cluster's nodes.
     *
     * @throws QueryException if a parameter has no value, or an unfit one
     */
    public void compile() {
        query.compile();
        compiled().check(parameters);
    }

    public Node.Factory<TupleBatch> factoryOf(NodePlan node) {
        return compiled().highLevel(node);
    }

    /**
     * Checks values that all taps are to take up, and returns them under their keys.
     *
     * @throws QueryException if one is unfit, or cannot change while the query runs
     */
    public Parameters change(Map<String, String> values) {
        Parameters given = ParameterValues.assign(
                query.closure(Query::reads).stream().map(Query::definition).toList(), values);
        requireChangeable(given);
        Parameters all = parameters.with(given);
        // Otherwise only the taps know the other values, and they check these too.
        if (query.closure(Query::reads).stream()
                .flatMap(part -> part.declared().stream())
                .allMatch(parameter -> all.values().containsKey(parameter.key()))) {
            query.compiled().check(all);
        }
        return given;
    }

    /** Taps change at slightly different times, so for a moment one key would mean two things. */
    void requireChangeable(Parameters changed) {
        if (changed.hasAnyOf(keyParameters)) {
            throw new QueryException(
                    String.join(", ", changed.only(keyParameters).values().keySet())
                            + " is part of a window, group or join key, so all taps"
                            + " need one value for it; submit the query anew on each, and its job too");
        }
    }

    /** A tap's values reach the job with its heartbeats, where an unfit one would fail it at each restart. */
    void requireFitInCluster(Parameters values) {
        compiled().check(values);
    }

    QueryPlan onTap(TapRun run) {
        return plan.onTap(fingerprint(), run, parts.stream().anyMatch(QueryPlan::readsIp));
    }

    Publication publication() {
        return new Publication(parameters.values().keySet(), plan.topK());
    }

    private CompiledQuery compiled() {
        if (compiled == null) {
            compiled = new CompiledQuery(new QuerySource(plan.inCluster(), false, Integer.MAX_VALUE), set.classes());
        }
        return compiled;
    }
}
