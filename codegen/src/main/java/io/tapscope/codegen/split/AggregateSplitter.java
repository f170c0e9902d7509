package io.tapscope.codegen.split;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.WindowTimes;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns an aggregation into rows of keys and states, and nodes that merge them. */
final class AggregateSplitter {
    private final Graph graph;
    private final Plan.Aggregate aggregate;
    private final List<Expr.Input> keys;
    private final Groupings groupings;
    private final boolean unsplittable;

    /** What the next grouping reads. */
    private Flow flow;

    /** The time window that the next grouping is over. */
    private Plan.@Nullable Slide slide;

    AggregateSplitter(Graph graph, Plan.Aggregate aggregate, Flow input) {
        this.graph = graph;
        this.aggregate = aggregate;
        keys = aggregate.keyColumns();
        groupings = new Groupings(aggregate, input);
        unsplittable = aggregate.calls().stream().anyMatch(AggregateCall::isUnsplittable);
        flow = input;
    }

    Flow byWindow(InputOrder needed, boolean hasTotal) {
        groupByDistinctValues();
        group(keys, needed, hasTotal);
        return Flow.of(requireNonNull(flow.source()), groupings.results());
    }

    /** The first key is a row's time, and comes out as the end of each window that the row is in. */
    Flow bySlices(Plan.Slide window, InputOrder needed) {
        slide = window;
        return byWindow(needed, false);
    }

    /** Each window is first aggregated as usual where that is possible, so that the groups take one row for it. */
    Flow running(Plan.Lifetime.Running lifetime, Flow ticks, Expr.Input tick) {
        if (!unsplittable) {
            groupByDistinctValues();
            group(keys, InputOrder.TOTAL, false);
        }
        int window = keys.stream()
                .filter(key -> key.ofClock() != null)
                .findFirst()
                .orElseThrow()
                .index();
        List<Expr.Input> columns = new ArrayList<>(keys);
        List<Expr> values = new ArrayList<>(groupings.keyRows.getFirst().keys());
        Expr.Input wide = columns.remove(window);
        Ordering arriving = unsplittable
                ? Orderings.of(aggregate.keyRows().getFirst().keys().get(window))
                : wide.ordering();
        columns.add(new Expr.Input(
                0,
                new Column(wide.name(), wide.type(), wide.column().nullable(), Long.SIZE, arriving),
                wide.ofClock(),
                true));
        values.add(values.remove(window));
        GroupRows rows =
                new GroupRows(columns, keys.size() - 1, List.of(new Plan.KeyRow(values, true)), groupings.states, true);
        Graph.Stage input = graph.inOrder(flow, rows.projections, rows.columns, keys.size() - 1, keys.size() - 1);
        List<Expr> outputs = new ArrayList<>(rows.columns.subList(0, keys.size() - 1));
        outputs.add(window, rows.columns.get(keys.size() - 1));
        outputs.addAll(rows.results(groupings.calls, groupings.states));
        Expr closing = lifetime.closing();
        Operation operation = new Operation.Running(
                rows.groups(input.schema(), List.of(rows.columns.get(keys.size() - 1))),
                closing == null ? null : Operation.Select.where(List.of(Exprs.substitute(closing, outputs))),
                lifetime.emitsEmpty());
        NodePlan.Upstream second =
                graph.inOrder(ticks, List.of(tick), List.of(tick), 0).node();
        return Flow.of(graph.add(List.of(input.node(), second), operation, input.schema()), outputs);
    }

    Flow sessions(Plan.Lifetime.Session session) {
        GroupRows rows = new GroupRows(keys, keys.size(), groupings.keyRows, groupings.states, false);
        Expr.Input time = Orderings.column(0, "time", session.time());
        Expr.Input first = (Expr.Input)
                rows.merged(groupings.states.get(0)).getFirst().columns().getFirst();
        Expr.Input last = (Expr.Input)
                rows.merged(groupings.states.get(1)).getFirst().columns().getFirst();
        rows.columns.set(first.index(), first.ordered(time.ordering(), time.ofClock()));
        // Rows of one time belong to one session, so they need no order among themselves.
        Graph.Stage input = unsplittable || flow.sortedBy().isEmpty()
                ? graph.inOrder(flow, rows.projections, rows.columns, keys.size(), first.index())
                : graph.sortedBy(flow, rows, rows.columns.get(first.index()));
        Expr.Input end = aggregate.outputs().get(keys.size() + 1);
        Operation operation = new Operation.Session(
                rows.groups(input.schema(), List.of(last.ordered(Ordering.INCREASING, end.ofClock()))),
                first,
                last,
                List.of(first.ordered(Ordering.INCREASING, time.ofClock())),
                Operation.Select.of(List.of(session.idle(), session.active())));
        return Flow.of(
                graph.add(List.of(input.node()), operation, input.schema()),
                Exprs.concat(keys, rows.results(groupings.calls, groupings.states)));
    }

    private void groupByDistinctValues() {
        groupings.byDistinctValues(columns -> group(columns, InputOrder.ANY, false));
    }

    /** An ordinary grouping by the cuts of time. Its rows then have the start of their slice as their time. */
    private void groupBySlice(Plan.Slide window, List<Expr.Input> others) {
        List<Expr> cuts =
                WindowTimes.cuts(groupings.keyRows.getFirst().keys().getFirst(), window.hop(), window.paned());
        List<Expr.Input> columns = new ArrayList<>();

        for (Expr cut : WindowTimes.cuts(window.time(), window.hop(), window.paned())) {
            Column column = Facts.of(cut).column(columns.isEmpty() ? "slice" : "slice2", Type.INT, Ordering.INCREASING);
            columns.add(new Expr.Input(columns.size(), column, Orderings.bound(cut), true));
        }
        Expr start = WindowTimes.sliceStart(columns, window.hop());
        columns.addAll(Exprs.from(cuts.size(), others));
        groupings.keyRows = groupings.keyRows.stream()
                .map(row -> new Plan.KeyRow(
                        Exprs.concat(cuts, row.keys().subList(1, row.keys().size())), row.counted()))
                .toList();
        group(columns, InputOrder.TOTAL, false);
        groupings.keyRows = List.of(
                new Plan.KeyRow(Exprs.concat(List.of(start), columns.subList(cuts.size(), columns.size())), true));
    }

    /** Adds a grouping, and makes its output what the next one reads. */
    private void group(List<Expr.Input> columns, InputOrder needed, boolean hasTotal) {
        Plan.Slide window = slide;
        slide = null;
        if (window != null) {
            groupBySlice(window, columns.subList(1, columns.size()));
        }
        GroupRows rows = groupings.next(columns, hasTotal);
        Operation.Groups groups = rows.groups();
        NodePlan.Upstream partial;
        if (window != null) {
            List<Expr.Input> slices = new ArrayList<>(rows.columns);
            slices.set(0, SlideSplitter.timeColumn(window));
            partial = graph.select(flow, rows.projections, Exprs.schemaOf(slices, columns.size()));
            partial = SlideSplitter.slide(graph, window, partial, groups);
        } else if (unsplittable) {
            partial = graph.inOrder(flow, rows.projections, rows.columns, columns.size(), -1)
                    .node();
            groups = rows.groups(partial.schema(), groups.windows());
        } else {
            partial = graph.partial(flow, rows.projections, groups, aggregate.maxSlots());
        }
        flow = Flow.of(
                graph.add(List.of(partial), new Operation.Aggregate(groups, needed, hasTotal), partial.schema()),
                List.of());
    }
}
