package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.State;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The rows of keys and states that an aggregation passes through, one grouping after another.
 *
 * <p>DISTINCT takes two groupings. The first has each distinct argument as a further key, and gets one row for each
 * argument, with the others NULL; the plain states ride along in the first of those rows. The second grouping then sees
 * each distinct value once.
 */
final class Groupings {
    final List<AggregateCall> calls;

    // What the next grouping reads: at first in terms of the flow's source, and then of the grouping before.
    List<Plan.KeyRow> keyRows;
    List<List<State>> states;

    private final List<Expr.Input> keys;

    Groupings(Plan.Aggregate aggregate, Flow input) {
        keys = aggregate.keyColumns();
        calls = GroupRows.substitute(aggregate.calls(), input.values());
        keyRows = aggregate.keyRows().stream()
                .map(row -> new Plan.KeyRow(input.inSourceTerms(row.keys()), row.counted()))
                .toList();
        states = calls.stream()
                .map(call -> call.distinct() ? List.<State>of() : call.states(input.place()))
                .toList();
    }

    /** The rows of a grouping with these key columns, whose output the next one then reads. */
    GroupRows next(List<Expr.Input> columns, boolean hasTotal) {
        GroupRows rows = new GroupRows(columns, columns.size(), keyRows, states, hasTotal);
        keyRows = List.of(new Plan.KeyRow(List.copyOf(columns), true));
        states = states.stream().map(rows::merged).toList();
        return rows;
    }

    /** The keys and the aggregates, in terms of the last grouping. */
    List<Expr> results() {
        return Exprs.concat(
                keys,
                IntStream.range(0, calls.size())
                        .mapToObj(i -> calls.get(i).finish(states.get(i)))
                        .toList());
    }

    /**
     * If any aggregate is DISTINCT, {@code group} is to add the {@link #next} grouping, by the columns that it gets.
     */
    void byDistinctValues(Consumer<List<Expr.Input>> group) {
        List<Expr> distinct = calls.stream()
                .filter(AggregateCall::distinct)
                .map(call -> call.arguments().getFirst())
                .distinct()
                .toList();
        if (distinct.isEmpty()) {
            return;
        }
        List<Expr.Input> columns = new ArrayList<>(keys);
        List<Plan.KeyRow> rows = new ArrayList<>();
        for (int i = 0; i < distinct.size(); i++) {
            Expr value = distinct.get(i);
            boolean alone = distinct.size() == 1 && keyRows.stream().allMatch(Plan.KeyRow::counted);
            Facts facts = alone ? Facts.of(value) : Facts.of(value).union(Facts.of(Exprs.nullOf(value)));
            columns.add(new Expr.Input(
                    columns.size(), facts.column("distinct" + (i + 1), value.type(), Ordering.NONE), null, false));
            for (Plan.KeyRow row : keyRows) {
                List<Expr> values = new ArrayList<>(row.keys());
                distinct.forEach(
                        other -> values.add(row.counted() && other.equals(value) ? value : Exprs.nullOf(other)));
                rows.add(new Plan.KeyRow(values, row.counted() && i == 0));
            }
        }
        keyRows = rows;
        group.accept(columns);
        keyRows = List.of(new Plan.KeyRow(List.copyOf(keys), true));
        List<List<State>> inner = states;
        states = IntStream.range(0, calls.size())
                .mapToObj(i -> calls.get(i).distinct()
                        ? calls.get(i)
                                .with(List.of(columns.get(keys.size()
                                        + distinct.indexOf(
                                                calls.get(i).arguments().getFirst()))))
                                .states(List.of())
                        : inner.get(i))
                .toList();
    }
}
