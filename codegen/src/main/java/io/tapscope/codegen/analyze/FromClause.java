package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a FROM clause, with its joins, into one relation. */
final class FromClause {
    private final Sources sources;
    private final Definitions definitions;
    private final FromWindows windows;
    private final Function<RowScope, List<Expr>> where;

    /** The conditions of WHERE are asked for in the scope of the columns as they are before the joins. */
    FromClause(Streams streams, Definitions definitions, FromWindows windows, Function<RowScope, List<Expr>> where) {
        sources = new Sources(streams, definitions);
        this.definitions = definitions;
        this.windows = windows;
        this.where = where;
    }

    static boolean isJoin(Source source) {
        return source instanceof Source.Join || source instanceof Source.KindFirst;
    }

    static Expr orDefault(Expr value, Expr present, Expr otherwise) {
        return Expr.Special.of(Operator.CASE, present, value, otherwise);
    }

    /** For a join, WHERE is applied too. */
    Relation analyze(Source from, List<Query.Item> select) {
        if (from instanceof Source.KindFirst join) {
            return kindFirst(join, select);
        }
        if (!isJoin(from)) {
            return relation(from);
        }
        InnerJoins inputs = innerJoins(from);
        inputs.require(where.apply(new RowScope(select, inputs.columns(), inputs.bindings(), definitions)));
        return inputs.relation();
    }

    private Relation relation(Source source) {
        Relation relation = source instanceof Source.Windowed window
                ? windows.apply(window, sources.relation(window.source()))
                : sources.relation(source);
        windows.admit(source, relation);
        return relation;
    }

    private InnerJoins innerJoins(Source source) {
        if (!(source instanceof Source.Join join)) {
            return new InnerJoins(source.span(), relation(source));
        }
        InnerJoins before = innerJoins(join.left());
        Relation right = relation(join.right());
        Relation left = join.type() == Source.JoinType.INNER ? null : before.relation();
        List<Expr.Input> leftColumns =
                left == null ? before.columns() : left.plan().outputs();
        List<Relation.Binding> leftNames = left == null ? before.bindings() : left.bindings();
        int width = leftColumns.size();
        List<Expr.Input> columns = Exprs.pair(leftColumns, right.plan().outputs());
        List<Relation.Binding> rightNames =
                right.bindings().stream().map(binding -> binding.shifted(width)).toList();
        List<Relation.Binding> bindings = Exprs.concat(leftNames, rightNames);
        ExpressionAnalyzer both = new RowScope(List.of(), columns, bindings, definitions).expressions();
        List<Expr> conditions = new ArrayList<>(join.on() == null ? List.of() : List.of(both.condition(join.on())));
        if (join.on() != null && Sampling.isStateful(join.on())) {
            throw new QueryException(join.on().span(), "a stateful function cannot stand in ON");
        }
        conditions.addAll(windows.joinConditions(leftColumns, right.plan()));
        List<Expr.Input> shared = new ArrayList<>();
        for (Syntax.Name name : join.using()) {
            for (List<Relation.Binding> side : List.of(leftNames, rightNames)) {
                shared.add((Expr.Input) new RowScope(List.of(), columns, side, definitions).column(name));
            }
            List<Expr> pair = List.copyOf(shared.subList(shared.size() - 2, shared.size()));
            conditions.add(new Expr.Special(
                    Operator.EQUAL, Coercions.unify(pair, List.of(name, name), "compare", name.span())));
        }
        if (left == null) {
            before.add(
                    join.span(),
                    right.plan(),
                    using(bindings, shared, join.type(), join.span()),
                    PartialCalls.with(conditions, List.of()));
            return before;
        }
        Relation joined =
                OuterJoins.of(join.span(), join.type(), left, right, PartialCalls.with(conditions, List.of()));
        boolean hasRight = join.type() != Source.JoinType.SEMI && join.type() != Source.JoinType.ANTI;
        return new InnerJoins(
                join.span(),
                hasRight
                        ? new Relation(joined.plan(), using(joined.bindings(), shared, join.type(), join.span()))
                        : joined);
    }

    /** Each pair of shared columns becomes one, which comes first; the two stay known by their qualifiers. */
    private static List<Relation.Binding> using(
            List<Relation.Binding> bindings, List<Expr.Input> shared, Source.JoinType type, Span span) {
        List<Relation.Binding> result = new ArrayList<>();
        for (int i = 0; i < shared.size(); i += 2) {
            List<Integer> pair =
                    List.of(shared.get(i).index(), shared.get(i + 1).index());
            int index = type != Source.JoinType.FULL
                    ? pair.get(type == Source.JoinType.RIGHT ? 1 : 0)
                    : bindings.stream()
                            .filter(binding -> binding.merges().equals(pair))
                            .findFirst()
                            .orElseThrow(() -> new QueryException(
                                    span,
                                    "the columns of USING in a full join must have one type; convert one with CAST"))
                            .index();
            result.add(new Relation.Binding(
                    List.of("#using" + span.start()), shared.get(i).name(), index, true, List.of()));
        }
        BitSet replaced = Exprs.columns(shared);
        bindings.forEach(binding -> result.add(replaced.get(binding.index()) ? binding.qualifiedOnly() : binding));
        return result;
    }

    private Relation kindFirst(Source.KindFirst join, List<Query.Item> select) {
        Relation left = sources.relation(join.left());
        Relation right = sources.relation(join.right());
        List<Expr.Input> columns =
                Exprs.pair(left.plan().outputs(), right.plan().outputs());
        List<Expr> conditions = new ArrayList<>(
                Conjuncts.of(where.apply(new RowScope(select, columns, left.bindingsWith(right), definitions))));
        Source.Recent recent = join.recent();
        if (recent != null) {
            conditions.addAll(recently(recent, left, right, columns));
        }
        return OuterJoins.withDefaults(join.span(), join.type(), left, right, conditions);
    }

    /** The right row came no later than the left one, and at most so much earlier. */
    private List<Expr> recently(Source.Recent recent, Relation left, Relation right, List<Expr.Input> columns) {
        Expr time = new RowScope(List.of(), left, definitions).column(recent.order());
        Expr other = columns.get(left.width()
                + ((Expr.Input) new RowScope(List.of(), right, definitions).column(recent.order())).index());
        Expr width = new RowScope(List.of(), List.of(), List.of(), definitions)
                .expressions()
                .analyze(recent.width());
        if (Orderings.of(time).direction() <= 0
                || time.type() != other.type()
                || !time.type().isInteger()
                || !width.type().isInteger()) {
            throw new QueryException(
                    recent.order().span(),
                    "FILTER_JOIN takes an increasing integer field of both inputs, and an integer");
        }
        Expr reach = Expr.Call.of(
                "+", other, Coercions.convert(width, time.type(), recent.width().span()));
        List<Expr> conditions = new ArrayList<>(List.of(
                Expr.Special.of(Operator.AT_MOST, other, time), Expr.Special.of(Operator.AT_LEAST, reach, time)));
        if (Stream.of(left, right)
                .allMatch(side -> side.plan() instanceof Plan.Scan || side.plan() instanceof Plan.Records)) {
            List<Expr.Input> own = columns.subList(left.width() - 2, left.width());
            List<Expr.Input> others = columns.subList(columns.size() - 2, columns.size());
            conditions.add(Expr.Special.of(Operator.AT_MOST, others.getFirst(), own.getFirst()));
            conditions.add(Expr.Special.of(
                    Operator.OR,
                    Expr.Special.of(Operator.LESS, others.getFirst(), own.getFirst()),
                    Expr.Special.of(Operator.AT_MOST, others.getLast(), own.getLast())));
        }
        return conditions;
    }
}
