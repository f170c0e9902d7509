package io.tapscope.codegen.analyze;

import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Joins;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Turns one SELECT into a plan. */
final class QueryAnalyzer {
    private final Query query;
    private final Definitions definitions;
    private final Streams streams;
    private final FromWindows windows;
    private final List<Query.Item> select = new ArrayList<>();

    QueryAnalyzer(Query query, Streams outer, Definitions definitions) {
        this.query = Listings.writtenOut(query, definitions.surroundings().extensions());
        this.definitions = definitions;
        streams = new Views(query.with(), outer, definitions);
        windows = FromWindows.of(query, definitions);
    }

    static Plan planOf(Statement statement, Streams streams, Definitions definitions) {
        Query query = statement.query();
        return query == null
                ? Sources.rowsOf(FeedDefinitions.watchlist(
                        statement, definitions.surroundings().library()))
                : new QueryAnalyzer(query, streams, definitions).analyze();
    }

    Plan analyze() {
        List<Syntax> conjuncts =
                query.where() == null ? List.of() : query.where().conjuncts();
        List<Syntax> plain =
                conjuncts.stream().filter(part -> !Sampling.isStateful(part)).toList();
        Function<RowScope, List<Expr>> whereOfJoin = scope -> {
            keysIn(scope);
            return windows.checked(PartialCalls.with(
                    plain.stream().map(scope.expressions()::condition).toList(), List.of()));
        };
        Relation relation = withClock(
                new FromClause(streams, definitions, windows, whereOfJoin).analyze(query.from(), query.select()));
        RowScope rows = new RowScope(query.select(), relation, definitions);
        GroupKeys keys = keysIn(rows);
        GroupAnalyzer groups = isGrouped() ? new GroupAnalyzer(query, relation, rows, keys, definitions) : null;
        ExpressionAnalyzer results = groups == null ? rows.expressions() : groups.expressions();
        List<Expr> where = FromClause.isJoin(query.from())
                ? List.of()
                : plain.stream().map(rows.expressions()::condition).toList();
        List<Expr> having = query.having() == null ? List.of() : List.of(results.condition(query.having()));
        Lags lags = new Lags();
        if (!Sampling.isUsedBy(query)) {
            results.collectIn(lags);
        }
        List<Expr> values = new ArrayList<>();
        select.forEach(item -> values.add(results.analyze(item.expression())));
        List<SortKey> sortKeys = sortKeys(values, results);

        // A partial function of what lag gives can be tested only after it.
        boolean hasLags = !lags.isEmpty();
        Listings listings = groups == null ? new Listings() : groups.listings();
        if (!listings.isEmpty() && (hasLags || windows instanceof SteppingWindows)) {
            throw new QueryException(
                    query.span(),
                    hasLags
                            ? "lag cannot stand beside an aggregate that gives several rows; use it in an outer query"
                            : "an aggregate that gives several rows needs a range of time, with one slide");
        }
        List<Expr> ofListed = having.stream().filter(Listings::isReadBy).toList();
        List<Expr> early = hasLags || !listings.isEmpty() ? new ArrayList<>() : values;
        Plan plan = groups == null
                ? Joins.filter(relation.plan(), windows.checked(PartialCalls.with(where, early)))
                : groups.plan(
                        relation.plan(),
                        where,
                        conjuncts.stream().filter(Sampling::isStateful).toList(),
                        ofListed.isEmpty() ? having : List.of(),
                        early);
        plan = lags.addTo(listings.addTo(plan, ofListed, values), values);
        plan = Plan.Filter.of(plan, hasLags ? PartialCalls.with(List.of(), values) : List.of());
        return windows.finish(
                new Results(query, plan, ColumnNames.of(select, rows), values, sortKeys, definitions.maxSlots()));
    }

    /** Writes out the stars of the select list, and analyzes GROUP BY. */
    private GroupKeys keysIn(RowScope scope) {
        scope.tellTimeBy(windows);
        select.clear();
        for (Query.Item item : query.select()) {
            if (item.expression() instanceof Syntax.Star star) {
                scope.expand(star).forEach(name -> select.add(new Query.Item(name, null)));
            } else {
                select.add(item);
            }
        }
        if (Math.max(select.size(), query.grouping().keys().size())
                        + query.orderBy().size()
                > QueryLimits.MAX_COLUMNS) {
            throw new QueryException(query.span(), "a query has at most " + QueryLimits.MAX_COLUMNS + " columns");
        }
        return new GroupKeys(query, select, windows.impliedKeys(), scope);
    }

    /** A window may be over a column whose order is declared, but that is not the clock of its feed. */
    private Relation withClock(Relation relation) {
        if (relation.plan().outputs().stream()
                .noneMatch(column -> column.ordering().isOrdered() && column.ofClock() == null)) {
            return relation;
        }
        RowScope scope = new RowScope(query.select(), relation, definitions);
        GroupKeys keys = keysIn(scope);
        List<Expr> values = new ArrayList<>(keys.values);
        if (keys.session != null
                && keys.session.expression() instanceof Syntax.Call call
                && !call.arguments().isEmpty()) {
            values = List.of(scope.expressions().analyze(call.arguments().getFirst()));
        } else if (!isGrouped()
                && !query.orderBy().isEmpty()
                && query.orderBy().getFirst().expression() instanceof Syntax.Name name) {
            Expr first = scope.find(name);
            values = first == null ? List.of() : List.of(first);
        }
        return relation.with(Clocks.following(relation.plan(), values));
    }

    private boolean isGrouped() {
        Extensions extensions = definitions.surroundings().extensions();
        Grouping grouping = query.grouping();
        return !grouping.equals(Grouping.NONE)
                || query.having() != null
                || definitions.emitsEmptyWindows(query)
                || Sampling.isUsedBy(query)
                || select.stream().anyMatch(item -> GroupScope.hasAggregate(item.expression(), extensions))
                || query.orderBy().stream().anyMatch(item -> GroupScope.hasAggregate(item.expression(), extensions));
    }

    /** Adds to {@code values} whatever is sorted by but not selected. */
    private List<SortKey> sortKeys(List<Expr> values, ExpressionAnalyzer results) {
        List<SortKey> keys = new ArrayList<>();
        for (Query.OrderItem item : query.orderBy()) {
            Syntax syntax = item.expression();
            int column = syntax instanceof Syntax.Name name ? Aliases.indexOf(select, name) : ordinal(syntax, select);
            if (column < 0) {
                column = Exprs.findOrAdd(values, results.analyze(syntax));
            }
            if (query.distinct() && column >= select.size()) {
                throw new QueryException(syntax.span(), "with DISTINCT, what is sorted by must be in the select list");
            }
            keys.add(new SortKey(column, item.descending(), item.nullsFirst()));
        }
        return keys;
    }

    /** The place in the select list that a bare number stands for, or -1 if this is none. */
    static int ordinal(Syntax syntax, List<Query.Item> select) {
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
}
