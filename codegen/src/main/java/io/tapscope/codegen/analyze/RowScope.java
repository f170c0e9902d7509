package io.tapscope.codegen.analyze;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The scope of single input rows: group variables first, then the input's columns, then aliases of the select list. */
final class RowScope implements Scope {
    private final Query query;
    private final List<Expr.Input> columns;
    private final ExpressionAnalyzer expressions;
    private final Map<String, Expr> groupVariables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Aliases aliases;

    RowScope(Query query, List<Expr.Input> columns, Definitions definitions) {
        this.query = query;
        this.columns = columns;
        expressions = new ExpressionAnalyzer(this, definitions);
        aliases = new Aliases(query);
    }

    ExpressionAnalyzer expressions() {
        return expressions;
    }

    void addGroupVariable(String name, Expr value, Span span) {
        if (groupVariables.put(name, value) != null) {
            throw new QueryException(span, "there is another group variable named " + name);
        }
    }

    @Override
    public Expr column(Syntax.Name name) {
        Expr value = find(name);
        value = value != null ? value : aliases.expand(name, expressions);
        if (value != null) {
            return value;
        }
        List<String> known = new ArrayList<>(groupVariables.keySet());
        columns.forEach(column -> known.add(column.name()));
        query.select().stream().map(Query.Item::alias).filter(Objects::nonNull).forEach(known::add);
        known.removeIf(name.name()::equalsIgnoreCase);
        String advice = name.span().text().endsWith("\"")
                ? "a string goes in single quotes"
                : columns.size() > 12
                        ? "'tapscope fields' lists the fields of packets"
                        : "the columns are "
                                + columns.stream().map(Expr.Input::name).collect(joining(", "));
        // Wireshark's ip.src is srcIP here.
        boolean reversed = name.qualifier() != null && Suggestions.closest(name.name(), known) == null;
        String meant = reversed ? name.name() + name.qualifier() : name.name();
        throw new QueryException(
                name.span(), "unknown column '" + name.name() + "'" + Suggestions.remedy(meant, known, advice));
    }

    @Override
    public Expr aggregate(Syntax.Call call, AggregateFunction function) {
        throw new QueryException(
                call.span(),
                "an aggregate cannot stand in WHERE, GROUP BY or another aggregate; use HAVING, or a subquery");
    }

    /** A group variable or input column; null if there is none of this name. */
    @Nullable
    Expr find(Syntax.Name name) {
        String qualifier = name.qualifier();
        if (qualifier == null && groupVariables.containsKey(name.name())) {
            return groupVariables.get(name.name());
        }
        Query.Source from = query.from();
        if (qualifier != null
                && !qualifier.equalsIgnoreCase(from.alias())
                && !qualifier.equalsIgnoreCase(from.name())) {
            String advice = "this query reads " + Objects.requireNonNullElse(from.alias(), from.name());
            throw new QueryException(name.span(), "unknown stream '" + qualifier + "'; " + advice);
        }
        for (String spelling : List.of(name.name(), Fields.resolveAlias(name.name()))) {
            for (Expr.Input column : columns) {
                if (column.name().equalsIgnoreCase(spelling)) {
                    return column;
                }
            }
        }
        return null;
    }
}
