package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.Joins;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Unions;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Writes right and full joins, and Gigascope's default values, in terms of joins that follow their left input. */
final class OuterJoins {
    private OuterJoins() {}

    static Relation of(Span span, Source.JoinType type, Relation left, Relation right, List<Expr> conditions) {
        return switch (type) {
            case SEMI, ANTI ->
                left.with(Joins.of(span, JoinKind.valueOf(type.name()), left.plan(), right.plan(), conditions));
            case INNER, LEFT ->
                new Relation(
                        Joins.of(span, JoinKind.valueOf(type.name()), left.plan(), right.plan(), conditions),
                        left.bindingsWith(right));
            case RIGHT -> {
                Plan swapped = swapped(span, JoinKind.LEFT, left, right, conditions);
                List<Expr.Input> columns = swapped.outputs();
                yield new Relation(
                        Plan.Project.of(
                                swapped,
                                Exprs.concat(
                                        columns.subList(right.width(), columns.size()),
                                        columns.subList(0, right.width()))),
                        left.bindingsWith(right));
            }
            case FULL -> full(span, left, right, conditions);
        };
    }

    /**
     * A condition on a preserved side alone removes its row. A missing side has the zero of each type, but for a column
     * that is equated to one of the other side, which has that one's value.
     */
    static Relation withDefaults(Span span, Source.JoinType type, Relation left, Relation right, List<Expr> all) {
        int width = left.width();
        List<Expr> onLeft = all.stream()
                .filter(test -> type != Source.JoinType.RIGHT && JoinTerms.isLeft(test, width))
                .toList();
        boolean keepsRight = type == Source.JoinType.RIGHT || type == Source.JoinType.FULL;
        List<Expr> onRight = all.stream()
                .filter(test -> keepsRight && JoinTerms.isRight(test, width))
                .toList();
        List<Expr> conditions = all.stream()
                .filter(test -> !onLeft.contains(test) && !onRight.contains(test))
                .toList();
        Relation first = left.with(Joins.filter(left.plan(), onLeft));
        Relation second = right.with(Joins.filter(
                right.plan(),
                onRight.stream().map(test -> JoinTerms.ofRight(test, width)).toList()));
        if (type == Source.JoinType.SEMI || type == Source.JoinType.ANTI) {
            return of(span, type, first, second, conditions);
        }
        // Each side gets a last column that is NULL where it is missing.
        List<Expr.Input> spread = Exprs.concat(
                first.plan().outputs(), Exprs.from(width + 1, second.plan().outputs()));
        List<Expr> shifted = Exprs.substitute(conditions, spread);
        Relation joined = of(span, type, marked(first), marked(second), shifted);
        List<Expr.Input> columns = joined.plan().outputs();
        List<Expr> values = new ArrayList<>(columns);
        for (Relation.Binding binding : joined.bindings()) {
            Expr.Input column = columns.get(binding.index());
            Expr present = columns.get(binding.index() < width ? width : width + 1 + right.width());
            values.set(
                    column.index(),
                    Facts.of(present).nullable() && binding.bare()
                            ? FromClause.orDefault(column, present, zeroOf(column.type()))
                            : column);
        }
        for (JoinTerms.Pair key : JoinTerms.of(shifted, width + 1).keys()) {
            if (key.left() instanceof Expr.Input a && key.right() instanceof Expr.Input b) {
                List<Integer> pair = List.of(a.index(), width + 1 + b.index());
                int kept = joined.bindings().stream()
                        .filter(binding -> binding.merges().equals(pair))
                        .mapToInt(Relation.Binding::index)
                        .findFirst()
                        .orElse(pair.get(type == Source.JoinType.RIGHT ? 1 : 0));
                pair.forEach(column -> values.set(column, columns.get(kept)));
            }
        }
        return joined.with(Plan.Project.of(
                joined.plan(), columns.stream().map(Expr.Input::name).toList(), values));
    }

    /**
     * A left join, and the right rows without a partner. Each compared pair gets a column that has whichever is there.
     */
    private static Relation full(Span span, Relation left, Relation right, List<Expr> conditions) {
        int width = left.width();
        Plan matched = Joins.of(span, JoinKind.LEFT, left.plan(), right.plan(), conditions);
        Plan unmatched = swapped(span, JoinKind.ANTI, left, right, conditions);
        List<Expr> first = new ArrayList<>(matched.outputs());
        List<Expr> second = new ArrayList<>(
                Exprs.concat(left.plan().outputs().stream().map(Exprs::nullOf).toList(), unmatched.outputs()));
        List<Relation.Binding> bindings = new ArrayList<>(left.bindingsWith(right));
        JoinTerms terms = JoinTerms.of(Conjuncts.of(conditions), width);
        for (JoinTerms.Pair pair :
                Exprs.concat(terms.keys(), terms.since() == null ? List.of() : List.of(terms.since()))) {
            if (terms.keys().contains(pair)
                    && pair.left() instanceof Expr.Input a
                    && pair.right() instanceof Expr.Input b) {
                bindings.add(new Relation.Binding(
                        List.of("#merged"), a.name(), first.size(), false, List.of(a.index(), width + b.index())));
            }
            first.add(Exprs.substitute(pair.left(), matched.outputs()));
            second.add(Exprs.substitute(pair.right(), unmatched.outputs()));
        }
        return new Relation(
                Unions.of(List.of(Plan.Project.of(matched, first), Plan.Project.of(unmatched, second)), -1), bindings);
    }

    private static Plan swapped(Span span, JoinKind kind, Relation left, Relation right, List<Expr> conditions) {
        List<Expr.Input> columns = Exprs.concat(
                Exprs.from(right.width(), left.plan().outputs()), right.plan().outputs());
        return Joins.of(span, kind, right.plan(), left.plan(), Exprs.substitute(conditions, columns));
    }

    private static Relation marked(Relation side) {
        return side.with(
                Plan.Project.of(side.plan(), Exprs.<Expr>concat(side.plan().outputs(), List.of(Expr.Constant.TRUE))));
    }

    private static Expr zeroOf(Type type) {
        return new Expr.Constant(
                type,
                switch (type) {
                    case STRING -> "";
                    case IP -> new IpAddress(IpAddress.V4, 0, 0);
                    case FLOAT -> 0.0;
                    default -> 0L;
                });
    }
}
