package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one SELECT into a plan. */
final class QueryAnalyzer {
    private final Query query;
    private final Definitions definitions;
    private final Plan source;
    private final RowScope rows;
    private final List<Query.Item> select = new ArrayList<>();

    QueryAnalyzer(Query query, Streams outer, Definitions definitions) {
        this.query = query;
        this.definitions = definitions;
        source = Sources.plan(query.from(), new Views(query.with(), outer, definitions), definitions);
        rows = new RowScope(query, source.outputs(), definitions);
        for (Query.Item item : query.select()) {
            if (item.expression() instanceof Syntax.Star star) {
                source.outputs()
                        .forEach(column -> select.add(new Query.Item(
                                new Syntax.Name(
                                        star.span(),
                                        Objects.requireNonNullElse(
                                                star.qualifier(), query.from().name()),
                                        column.name()),
                                null)));
            } else {
                select.add(item);
            }
        }
        if (Math.max(select.size(), query.groupBy().size()) + query.orderBy().size() > QueryLimits.MAX_COLUMNS) {
            throw new QueryException(query.span(), "a query has at most " + QueryLimits.MAX_COLUMNS + " columns");
        }
    }

    Plan analyze() {
        GroupScope groups = isGrouped() ? groups() : null;
        ExpressionAnalyzer results = groups == null ? rows.expressions() : groups.expressions();
        List<Expr> where = conditions(query.where(), rows.expressions());
        List<Expr> values = new ArrayList<>();
        select.forEach(item -> values.add(results.analyze(item.expression())));
        List<Expr> having = conditions(query.having(), results);
        List<SortKey> sortKeys = sortKeys(values, results);

        Plan plan = filter(source, where, groups == null ? values : groups.rowExpressions());
        if (groups != null) {
            plan = filter(groups.aggregate(plan, definitions.maxSlots()), having, values);
        }
        List<String> names = ColumnNames.of(select, rows);
        if (query.distinct()) {
            List<Expr.Input> keys = GroupScope.keyColumns(names, values);
            plan = new Plan.Aggregate(plan, List.copyOf(values), List.of(), definitions.maxSlots(), keys);
            values.clear();
            values.addAll(keys);
        }
        return sortKeys.isEmpty() && query.limit() < 0
                ? Plan.Project.of(plan, names, values)
                : sort(plan, names, values, sortKeys);
    }

    private boolean isGrouped() {
        return !query.groupBy().isEmpty()
                || query.having() != null
                || select.stream().anyMatch(item -> GroupScope.hasAggregate(item.expression()))
                || query.orderBy().stream().anyMatch(item -> GroupScope.hasAggregate(item.expression()));
    }

    private GroupScope groups() {
        List<Query.Item> items = new ArrayList<>();
        List<Expr> keys = new ArrayList<>();
        for (Query.Item item : query.groupBy()) {
            int ordinal = item.alias() == null ? ordinal(item.expression()) : -1;
            items.add(ordinal < 0 ? item : select.get(ordinal));
            keys.add(rows.expressions().analyze(items.getLast().expression()));
        }
        List<String> names = ColumnNames.of(items, rows);
        for (int i = 0; i < keys.size(); i++) {
            Query.Item item = query.groupBy().get(i);
            if (item.alias() != null) {
                rows.addGroupVariable(
                        item.alias(), keys.get(i), item.expression().span());
            }
        }
        return new GroupScope(query, rows, names, List.copyOf(keys), definitions);
    }

    /** Adds to {@code values} whatever is sorted by but not selected. */
    private List<SortKey> sortKeys(List<Expr> values, ExpressionAnalyzer results) {
        List<SortKey> keys = new ArrayList<>();
        for (Query.OrderItem item : query.orderBy()) {
            Syntax syntax = item.expression();
            int column = syntax instanceof Syntax.Name name ? Aliases.indexOf(select, name) : ordinal(syntax);
            if (column < 0) {
                column = findOrAdd(values, results.analyze(syntax));
            }
            if (query.distinct() && column >= select.size()) {
                throw new QueryException(syntax.span(), "with DISTINCT, what is sorted by must be in the select list");
            }
            keys.add(new SortKey(column, item.descending(), item.nullsFirst()));
        }
        return keys;
    }

    /** The window's columns go through the sort too, even if they are not selected. */
    private Plan sort(Plan input, List<String> names, List<Expr> values, List<SortKey> keys) {
        List<Integer> windows = input.outputs().stream()
                .filter(Expr.Input::isWindow)
                .map(column -> findOrAdd(values, column))
                .toList();
        List<String> allNames = new ArrayList<>(names);
        values.subList(names.size(), values.size()).forEach(hidden -> allNames.add(ExprText.of(hidden)));
        long end = query.limit() < 0 ? Plan.Sort.NO_END : query.offset() + query.limit();
        Plan sorted = new Plan.Sort(Plan.Project.of(input, allNames, values), windows, keys, query.offset(), end);
        return Plan.Project.of(sorted, names, List.copyOf(sorted.outputs().subList(0, names.size())));
    }

    /** The place in the select list that a bare number stands for, or -1 if this is none. */
    private int ordinal(Syntax syntax) {
        if (!(syntax instanceof Syntax.Literal literal
                && literal.type() == Type.INT
                && literal.value() instanceof Long number)) {
            return -1;
        }
        if (number < 1 || number > select.size()) {
            throw new QueryException(
                    syntax.span(), "a number here means a column of the select list, from 1 to " + select.size());
        }
        return (int) (number - 1);
    }

    private static List<Expr> conditions(@Nullable Syntax clause, ExpressionAnalyzer expressions) {
        return clause == null ? List.of() : List.of(expressions.condition(clause));
    }

    /** Also drops the rows for which a partial function in these expressions has no result. */
    private static Plan filter(Plan input, List<Expr> conditions, List<Expr> values) {
        List<Expr> all = new ArrayList<>(conditions);
        Stream.concat(conditions.stream(), values.stream()).forEach(expr -> all.addAll(PartialCalls.succeed(expr)));
        return all.isEmpty() ? input : new Plan.Filter(input, all);
    }

    private static int findOrAdd(List<Expr> values, Expr value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return values.indexOf(value);
    }
}
