package io.tapscope.rts;

import io.tapscope.codegen.analyze.Catalog;
import io.tapscope.codegen.generate.ParameterValues;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.split.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A set of queries that can read each other by name. On its own, with no source, it checks and explains them. */
public final class Queries {
    private final Catalog catalog = new Catalog();
    private final ParameterValues parameters = new ParameterValues();
    private final List<Query> queries = new ArrayList<>();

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
        parameters.assign(analyzed, values);
        catalog.add(analyzed);
        queries.addAll(added);
        return added;
    }

    public List<Query> all() {
        return List.copyOf(queries);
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
        List<String> names = queries.stream().map(Query::name).toList();
        String advice = "the queries are " + String.join(", ", names);
        throw new QueryException("there is no query named " + name + Suggestions.remedy(name, names, advice));
    }

    ParameterValues parameters() {
        return parameters;
    }
}
