package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.State;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The rows of a grouping: keys, and then the states of its aggregates, each kept once. */
final class GroupRows {
    final List<Expr.Input> columns;

    /** One for each list of keys. */
    final List<List<Expr>> projections;

    private final int keyCount;
    private final List<State> given = new ArrayList<>();
    private final List<Operation.StateColumns> merged = new ArrayList<>();

    /**
     * Only the counted lists of keys carry the states.
     *
     * @param keyCount how many of the {@code keys} tell groups apart
     * @param mayBeEmpty whether a group can be without rows
     */
    GroupRows(
            List<Expr.Input> keys,
            int keyCount,
            List<Plan.KeyRow> keyRows,
            List<List<State>> statesOfCalls,
            boolean mayBeEmpty) {
        this.keyCount = keyCount;
        columns = new ArrayList<>(Exprs.from(0, keys));
        projections = keyRows.stream()
                .<List<Expr>>map(row -> new ArrayList<>(row.keys()))
                .toList();
        boolean empties = mayBeEmpty || keyRows.stream().anyMatch(row -> !row.counted());
        statesOfCalls.stream().flatMap(List::stream).distinct().forEach(state -> add(state, keyRows, empties));
    }

    static List<List<State>> statesOf(List<AggregateCall> calls, List<Expr> place) {
        return calls.stream().map(call -> call.states(place)).toList();
    }

    /** The calls with their arguments in other terms. */
    static List<AggregateCall> substitute(List<AggregateCall> calls, List<? extends Expr> columns) {
        return calls.stream()
                .map(call -> call.with(Exprs.substitute(call.arguments(), columns)))
                .toList();
    }

    Schema schema() {
        return Exprs.schemaOf(columns, keyCount);
    }

    /** Its ordered keys are the windows. */
    Operation.Groups groups() {
        return groups(
                schema(),
                columns.stream().filter(column -> column.ofClock() != null).toList());
    }

    Operation.Groups groups(Schema schema, List<Expr.Input> windows) {
        return new Operation.Groups(schema, List.copyOf(merged), windows);
    }

    /** Where the given states are in these rows. */
    List<State> merged(List<State> states) {
        return states.stream()
                .map(state -> merged.get(given.indexOf(state)).state())
                .toList();
    }

    List<Expr> results(List<AggregateCall> calls, List<List<State>> statesOfCalls) {
        return IntStream.range(0, calls.size())
                .mapToObj(i -> calls.get(i).finish(merged(statesOfCalls.get(i))))
                .toList();
    }

    private void add(State state, List<Plan.KeyRow> keyRows, boolean mayBeEmpty) {
        int first = columns.size();
        for (Expr value : state.columns()) {
            boolean isZero = value.type() == Type.INT && (columns.size() > first || state.merge() == Merge.COUNT);
            Expr empty = isZero ? Expr.Constant.of(0) : Exprs.nullOf(value);
            Facts facts = mayBeEmpty ? Facts.of(value).union(Facts.of(empty)) : Facts.of(value);
            boolean grows = state.merge().grows() || (state.merge() == Merge.OBJECT && columns.size() == first + 1);
            facts = grows ? new Facts(facts.nullable(), Long.MIN_VALUE, Long.MAX_VALUE) : facts;
            String name = state.merge().name().toLowerCase(Locale.ROOT) + columns.size();
            columns.add(new Expr.Input(columns.size(), facts.column(name, value.type(), Ordering.NONE), null, false));
            for (int i = 0; i < projections.size(); i++) {
                projections.get(i).add(keyRows.get(i).counted() ? value : empty);
            }
        }
        given.add(state);
        merged.add(new Operation.StateColumns(state.in(columns.subList(first, columns.size())), first));
    }
}
