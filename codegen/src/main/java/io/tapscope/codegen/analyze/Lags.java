package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls of {@code lag} in a select list. Each stands for a column that a step will add to the rows. */
final class Lags {
    private static final int FIRST_COLUMN = 1 << 24;
    private static final int FARTHEST = 32;

    private final List<Step> steps = new ArrayList<>();

    /** What the row before had as {@code value}. */
    private record Step(
            Span span,
            List<Expr> keys,
            @Nullable Expr time,
            @Nullable Expr within,
            Expr value) {
        boolean sharesRowsWith(Step other) {
            return keys.equals(other.keys) && Objects.equals(time, other.time) && Objects.equals(within, other.within);
        }
    }

    Expr analyze(Syntax.Over over, ExpressionAnalyzer expressions) {
        Syntax.Call call = over.call();
        if (!call.name().equals("lag") || call.distinct() || call.filter() != null) {
            throw new QueryException(
                    over.span(), "only lag(x [, rows [, default]]) takes OVER; for running totals, see CLOSING_WHEN");
        }
        List<Expr> arguments =
                expressions.all(ExpressionAnalyzer.withArguments(call, 1, 3).arguments());
        Expr distance = arguments.size() == 1 ? Expr.Constant.of(1) : arguments.get(1);
        if (!(distance instanceof Expr.Constant constant
                && constant.value() instanceof Long rows
                && rows >= 0
                && rows <= FARTHEST)) {
            throw new QueryException(
                    call.arguments().get(1).span(), "lag goes back a fixed number of rows, from 0 to " + FARTHEST);
        }
        Expr time = over.order() == null ? null : expressions.analyze(over.order());
        if (time != null
                && !(Orderings.of(time).isSorted() && Orderings.of(time).direction() > 0)) {
            throw new QueryException(
                    requireNonNull(over.order()).span(),
                    "lag follows the stream, so this must be increasing; sort by it in a subquery first");
        }
        Expr within = over.within() == null ? null : expressions.analyze(over.within());
        if (within != null
                && !(Orderings.isConstant(within)
                        && within.type().isNumber()
                        && Coercions.cost(within, requireNonNull(time).type()) < Coercions.IMPOSSIBLE)) {
            throw new QueryException(
                    requireNonNull(over.within()).span(), "WITHIN takes a constant of the type of ORDER BY");
        }
        within = within == null
                ? null
                : Coercions.convert(within, requireNonNull(time).type(), over.span());
        List<Expr> keys = expressions.all(over.partition());
        Expr value = arguments.getFirst();
        Expr exists = Expr.Constant.TRUE;
        for (int i = 0; i < rows; i++) {
            Expr recent = within == null
                    ? Expr.Constant.TRUE
                    : Expr.Special.of(
                            Operator.AT_MOST,
                            requireNonNull(time),
                            Expr.Call.of("+", previous(new Step(over.span(), keys, time, within, time)), within));
            value = whileRecent(recent, previous(new Step(over.span(), keys, time, within, value)));
            exists = arguments.size() < 3
                    ? exists
                    : whileRecent(recent, previous(new Step(over.span(), keys, time, within, exists)));
        }
        if (arguments.size() < 3) {
            return value;
        }
        List<Expr> results = Coercions.unify(
                List.of(value, arguments.getLast()),
                List.of(call, call.arguments().getLast()),
                "mix",
                call.span());
        return Expr.Special.of(Operator.CASE, exists, results.getFirst(), results.getLast());
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Adds the steps to a plan, and rewrites the {@code values} to use them. */
    Plan addTo(Plan input, List<Expr> values) {
        Plan plan = input;
        List<Expr.Input> placed = new ArrayList<>();
        UnaryOperator<Expr> bind = expr -> Exprs.replaceLeaves(
                expr,
                leaf -> leaf instanceof Expr.Input column && column.index() >= FIRST_COLUMN
                        ? placed.get(column.index() - FIRST_COLUMN)
                        : leaf);
        while (placed.size() < steps.size()) {
            Step first = steps.get(placed.size());
            List<Expr> remembered = steps.stream()
                    .skip(placed.size())
                    .takeWhile(step -> step.sharesRowsWith(first)
                            && Exprs.columns(List.of(step.value)).length() <= FIRST_COLUMN + placed.size())
                    .map(step -> bind.apply(step.value))
                    .toList();
            List<Expr.Input> outputs = new ArrayList<>(plan.outputs());
            remembered.forEach(value -> outputs.add(columnOf(outputs.size(), value)));
            List<Expr> keys = first.keys.stream().map(bind).toList();
            placed.addAll(outputs.subList(plan.outputs().size(), outputs.size()));
            plan = new Plan.Lag(first.span, plan, keys, remembered, first.time, first.within, outputs);
        }
        values.replaceAll(bind);
        return plan;
    }

    private Expr previous(Step wanted) {
        int index = IntStream.range(0, steps.size())
                .filter(i -> steps.get(i).sharesRowsWith(wanted)
                        && steps.get(i).value.equals(wanted.value))
                .findFirst()
                .orElse(steps.size());
        if (index == steps.size()) {
            steps.add(wanted);
        }
        return columnOf(FIRST_COLUMN + index, wanted.value);
    }

    private static Expr whileRecent(Expr recent, Expr value) {
        return recent.equals(Expr.Constant.TRUE) ? value : Exprs.when(recent, value);
    }

    private static Expr.Input columnOf(int index, Expr value) {
        return Orderings.column(index, "previous", value).unordered().orNull();
    }
}
