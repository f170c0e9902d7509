package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateFunction.State;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Turns an aggregation into rows of keys and states, and nodes that merge them.
 *
 * <p>DISTINCT takes two groupings. The first has each distinct argument as a further key, and gets one row for each
 * argument, with the others NULL; the plain states ride along in the first of those rows. The second grouping then sees
 * each distinct value once.
 */
final class AggregateSplitter {
    private final Chain chain;
    private final Plan.Aggregate aggregate;
    private final Flow input;
    private final List<Expr> arguments;
    private final List<Expr.Input> keyColumns;

    /** The output of a grouping: its keys, and its states in the order that they were given. */
    private record Grouped(NodePlan.Upstream node, List<Expr.Input> keys, List<State> states) {}

    AggregateSplitter(Chain chain, Plan.Aggregate aggregate, Flow input) {
        this.chain = chain;
        this.aggregate = aggregate;
        this.input = input;
        arguments = input.inSourceTerms(
                aggregate.calls().stream().map(Plan.AggregateCall::argument).toList());
        keyColumns = aggregate.outputs().subList(0, aggregate.keys().size());
    }

    Flow split(InputOrder needed) {
        List<List<State>> statesOfCalls = new ArrayList<>();
        List<Expr> distinct = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Plan.AggregateCall call = aggregate.calls().get(i);
            statesOfCalls.add(call.distinct() ? List.of() : call.function().states(arguments.get(i), input.place()));
            if (call.distinct() && !distinct.contains(arguments.get(i))) {
                distinct.add(arguments.get(i));
            }
        }
        Flow flow = input;
        List<Expr> keys = input.inSourceTerms(aggregate.keys());
        if (!distinct.isEmpty()) {
            List<State> plain = union(statesOfCalls);
            Grouped inner = groupByDistinctValues(keys, distinct, plain);
            for (int i = 0; i < arguments.size(); i++) {
                Plan.AggregateCall call = aggregate.calls().get(i);
                statesOfCalls.set(
                        i,
                        call.distinct()
                                ? call.function()
                                        .states(
                                                inner.keys.get(keys.size() + distinct.indexOf(arguments.get(i))),
                                                List.of())
                                : merged(statesOfCalls.get(i), plain, inner));
            }
            flow = Flow.of(inner.node, List.of());
            keys = List.copyOf(inner.keys.subList(0, keys.size()));
        }
        List<State> states = union(statesOfCalls);
        Grouped grouped = group(flow, keyColumns, List.of(keys), states, needed);
        List<Expr> results = new ArrayList<>(grouped.keys);
        for (int i = 0; i < arguments.size(); i++) {
            results.add(aggregate.calls().get(i).function().finish(merged(statesOfCalls.get(i), states, grouped)));
        }
        return Flow.of(grouped.node, results);
    }

    private Grouped groupByDistinctValues(List<Expr> keys, List<Expr> distinct, List<State> states) {
        List<Expr.Input> columns = new ArrayList<>(keyColumns);
        List<List<Expr>> keyRows = new ArrayList<>();
        for (int i = 0; i < distinct.size(); i++) {
            Expr value = distinct.get(i);
            Facts facts =
                    distinct.size() == 1 ? Facts.of(value) : Facts.of(value).union(Facts.of(nullOf(value)));
            Column column = facts.column("distinct" + (i + 1), value.type(), Ordering.NONE);
            columns.add(new Expr.Input(columns.size(), column, null, false));
            List<Expr> row = new ArrayList<>(keys);
            distinct.forEach(other -> row.add(nullOf(other)));
            row.set(keys.size() + i, value);
            keyRows.add(row);
        }
        return group(input, columns, keyRows, states, InputOrder.ANY);
    }

    /** Each input row gives a row for each list of keys; only the first of them carries its states. */
    private Grouped group(
            Flow flow, List<Expr.Input> keys, List<List<Expr>> keyRows, List<State> states, InputOrder needed) {
        List<Expr.Input> columns = new ArrayList<>(keys);
        List<List<Expr>> projections =
                keyRows.stream().<List<Expr>>map(ArrayList::new).toList();
        List<Operation.StateColumns> layout = new ArrayList<>();
        List<State> merged = new ArrayList<>();
        for (State state : states) {
            int first = columns.size();
            for (Expr value : state.columns()) {
                Expr empty =
                        columns.size() == first && state.merge() != Merge.COUNT ? nullOf(value) : Expr.Constant.of(0);
                boolean mayBeEmpty = keys.isEmpty() || projections.size() > 1;
                Facts facts = mayBeEmpty ? Facts.of(value).union(Facts.of(empty)) : Facts.of(value);
                facts = state.merge().grows() ? new Facts(facts.nullable(), Long.MIN_VALUE, Long.MAX_VALUE) : facts;
                String name = state.merge().name().toLowerCase(Locale.ROOT) + columns.size();
                columns.add(
                        new Expr.Input(columns.size(), facts.column(name, value.type(), Ordering.NONE), null, false));
                for (int i = 0; i < projections.size(); i++) {
                    projections.get(i).add(i == 0 ? value : empty);
                }
            }
            layout.add(new Operation.StateColumns(
                    state.merge(), first, state.columns().size()));
            merged.add(new State(state.merge(), List.copyOf(columns.subList(first, columns.size()))));
        }
        Operation.Select select = flow.select(projections);
        Operation lower =
                flow.source() == null ? new Operation.PartialAggregate(select, layout, aggregate.maxSlots()) : select;
        NodePlan.Upstream partial = chain.add(flow.source(), lower, columns, keys.size());
        return new Grouped(
                chain.add(partial, new Operation.Aggregate(layout, needed), columns, keys.size()), keys, merged);
    }

    /** Equal states are kept once, as when a sum and an average share their total. */
    private static List<State> union(List<List<State>> statesOfCalls) {
        List<State> union = new ArrayList<>();
        statesOfCalls.forEach(states ->
                states.stream().filter(state -> !union.contains(state)).forEach(union::add));
        return union;
    }

    private static List<State> merged(List<State> wanted, List<State> given, Grouped grouped) {
        return wanted.stream()
                .map(state -> grouped.states.get(given.indexOf(state)))
                .toList();
    }

    private static Expr nullOf(Expr value) {
        return new Expr.Constant(value.type(), null);
    }
}
