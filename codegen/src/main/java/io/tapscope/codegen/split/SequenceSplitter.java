package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.State;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;

/** Makes the nodes of the steps that take their rows one by one, in order: lag and sampling. */
final class SequenceSplitter {
    private final Graph graph;
    private final BiFunction<Plan, BitSet, Flow> lower;

    SequenceSplitter(Graph graph, BiFunction<Plan, BitSet, Flow> lower) {
        this.graph = graph;
        this.lower = lower;
    }

    Flow lag(Plan.Lag lag, BitSet wanted) {
        Expr time = lag.time();
        Expr within = lag.within();
        BitSet used = Exprs.columns(
                Exprs.concat(Exprs.concat(lag.keys(), lag.values()), time == null ? List.of() : List.of(time)));
        used.or(wanted.get(0, lag.input().outputs().size()));
        Columns input = new Columns(false);
        List<Expr> carried = input.carry(lag.input().outputs(), used);
        Graph.Stage rows = input.inOrder(graph, lower.apply(lag.input(), used), 0);

        Columns memory = new Columns(true);
        List<Expr.Input> windows = new ArrayList<>();
        Exprs.substitute(lag.keys(), carried).forEach(key -> windows.add(memory.append(key, ExprText.of(key))));
        List<Expr> previous = Exprs.substitute(lag.values(), carried).stream()
                .<Expr>map(value -> memory.append(value, "previous_" + ExprText.of(value)))
                .toList();
        if (time != null && within != null) {
            Expr expiry = Expr.Call.of("+", Exprs.substitute(time, carried), within);
            windows.add(memory.append(expiry, "expiry").ordered(Ordering.INCREASING, Orderings.bound(time)));
        }
        Schema schema = Exprs.schemaOf(memory.columns, lag.keys().size());
        Operation operation =
                new Operation.Lag(Operation.Select.of(memory.values), new Operation.Groups(schema, List.of(), windows));
        return Flow.of(
                graph.add(List.of(rows.node()), operation, rows.schema().followedBy(schema)),
                Exprs.concat(carried, Columns.shifted(previous, rows.schema().size())));
    }

    Flow sample(Plan.Sample sample) {
        Plan.Aggregate aggregate = sample.groups();
        List<Expr> keys = aggregate.keyRows().getFirst().keys();
        List<Expr.Input> keyColumns = aggregate.keyColumns();
        BitSet used = Exprs.columns(Exprs.concat(aggregate.rowExpressions(), sample.where()))
                .get(0, Plan.Sample.TOTALS);
        Columns input = new Columns(false);
        List<Expr.Input> windows = new ArrayList<>();
        for (Expr.Input key : keyColumns) {
            if (key.ofClock() != null || sample.supergroup().contains(key.index())) {
                Expr.Input column = input.append(keys.get(key.index()), key.name());
                windows.addAll(key.ofClock() == null ? List.of() : List.of(column));
            }
        }
        int supergroupKeys = input.values.size();
        List<Expr> carried = input.carry(aggregate.input().outputs(), used);
        Flow flow = lower.apply(aggregate.input(), used);
        Graph.Stage rows = graph.inOrder(
                flow,
                List.of(flow.inSourceTerms(input.values)),
                input.columns,
                supergroupKeys,
                windows.isEmpty() ? -1 : windows.getFirst().index());

        List<AggregateCall> calls = GroupRows.substitute(aggregate.calls(), carried);
        List<List<State>> states = GroupRows.statesOf(calls, List.of(new Expr.RowNumber()));
        GroupRows groups = new GroupRows(
                keyColumns, keys.size(), List.of(new Plan.KeyRow(Exprs.substitute(keys, carried), true)), states, true);
        List<Expr> results = Exprs.concat(keyColumns, groups.results(calls, states));
        List<Expr> totals = Columns.shifted(results, groups.columns.size());
        Operation operation = new Operation.Sample(
                new Operation.Groups(rows.schema(), List.of(), windows),
                groups.groups(),
                new Operation.Select(
                        bind(
                                sample.where(),
                                carried,
                                Columns.shifted(results, rows.schema().size())),
                        groups.projections),
                Operation.Select.where(bind(List.of(sample.cleaningWhen()), results, totals)),
                Operation.Select.where(bind(List.of(sample.cleaningBy()), results, totals)),
                new Operation.Select(
                        bind(sample.having(), results, totals), List.of(bind(sample.values(), results, totals))));
        return Flow.of(
                graph.add(List.of(rows.node()), operation, Exprs.schemaOf(sample.outputs(), 0)), sample.outputs());
    }

    private static List<Expr> bind(List<Expr> clause, List<Expr> own, List<Expr> totals) {
        return clause.stream()
                .map(expr -> Exprs.replaceLeaves(
                        expr,
                        leaf -> !(leaf instanceof Expr.Input input)
                                ? leaf
                                : input.index() < Plan.Sample.TOTALS
                                        ? own.get(input.index())
                                        : totals.get(input.index() - Plan.Sample.TOTALS)))
                .toList();
    }
}
