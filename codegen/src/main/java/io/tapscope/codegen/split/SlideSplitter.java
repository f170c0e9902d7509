package io.tapscope.codegen.split;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.plan.WindowTimes;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the nodes of time windows: their rows, their aggregates by way of slices, and their differences. */
final class SlideSplitter {
    private final Graph graph;
    private final Lowering lowering;

    SlideSplitter(Graph graph, Lowering lowering) {
        this.graph = graph;
        this.lowering = lowering;
    }

    /** Adds the node that turns these rows, whose first column is their time, into those of each window. */
    static NodePlan.Upstream slide(
            Graph graph, Plan.Slide slide, NodePlan.Upstream rows, Operation.@Nullable Groups groups) {
        Hop hop = slide.hop();
        Expr now = requireNonNull(Orderings.bound(slide.time()));
        Expr.Input time = timeColumn(slide)
                .ordered(Ordering.INCREASING, WindowTimes.sliceStart(WindowTimes.cuts(now, hop, slide.paned()), hop));
        List<Column> columns = new ArrayList<>(rows.schema().columns());
        columns.set(0, slide.end().column());
        return graph.add(
                List.of(rows),
                new Operation.Slide(hop, time, groups),
                new Schema(columns, rows.schema().keyColumns()));
    }

    /** It has room for the end of a window. */
    static Expr.Input timeColumn(Plan.Slide slide) {
        Column end = slide.end().column();
        return new Expr.Input(
                0,
                new Column("time", Type.INT, false, end.bits(), Orderings.of(slide.time())),
                Orderings.bound(slide.time()),
                false);
    }

    Flow rows(SlidRows slid, BitSet wanted) {
        Plan.Slide slide = slid.slide();
        BitSet used = Exprs.columns(Exprs.concat(
                slid.conditionsOnEnd(),
                wanted.stream().mapToObj(slid.values()::get).toList()));
        used.clear(slide.end().index());
        Columns held = new Columns(false);
        held.append(Expr.Constant.of(0), "time");
        List<Expr> carried = held.carry(slide.outputs().subList(0, slide.end().index()), used);
        held.values.set(0, slide.time());
        held.columns.set(0, timeColumn(slide));
        Flow flow = lowering.lower(slid.entering(), InputOrder.TOTAL, Exprs.columns(held.values));
        Graph.Stage rows = graph.inOrder(flow, List.of(flow.inSourceTerms(held.values)), held.columns, 0, 0);
        return Flow.of(
                        slide(graph, slide, rows.node(), null),
                        Exprs.concat(carried, List.of(slide.end().at(0))))
                .filter(slid.conditionsOnEnd())
                .project(slid.values());
    }

    /** Null unless it groups the rows of a time window by its end, and each row can be merged once for all windows. */
    @Nullable
    Flow aggregate(Plan.Aggregate aggregate, InputOrder needed) {
        SlidRows slid = SlidRows.of(aggregate.input());
        if (slid == null
                || !(aggregate.lifetime() instanceof Plan.Lifetime.Window)
                || aggregate.calls().stream().anyMatch(AggregateCall::isUnsplittable)) {
            return null;
        }
        Plan.Slide slide = slid.slide();
        Expr.Input end = slide.end().at(0);
        List<Expr.Input> outputs = new ArrayList<>(List.of(end));
        List<Expr> results = new ArrayList<>();
        List<Integer> ownKeys = new ArrayList<>();
        for (Expr.Input output : aggregate.outputs()) {
            boolean isKey = output.index() < aggregate.keyColumns().size();
            Expr ofEnd = isKey ? keyOfEnd(aggregate, output.index(), slid) : null;
            if (ofEnd == null) {
                ownKeys.addAll(isKey ? List.of(output.index()) : List.of());
                outputs.add(output.at(outputs.size()));
            }
            results.add(
                    ofEnd == null
                            ? outputs.getLast()
                            : Exprs.replaceLeaves(ofEnd, leaf -> leaf instanceof Expr.Input ? end : leaf));
        }
        List<Expr> ofRows = new ArrayList<>();
        aggregate
                .keyRows()
                .forEach(row -> ownKeys.forEach(key -> ofRows.add(row.keys().get(key))));
        aggregate.calls().forEach(call -> ofRows.addAll(call.arguments()));
        List<Expr> before = slid.beforeWindow(ofRows);
        if (before == null || !results.contains(end)) {
            return null;
        }
        List<Plan.KeyRow> keyRows = aggregate.keyRows().stream()
                .map(row -> new Plan.KeyRow(
                        Exprs.concat(
                                List.of(slide.time()),
                                Exprs.substitute(
                                        ownKeys.stream().map(row.keys()::get).toList(), slid.values())),
                        row.counted()))
                .toList();
        var sliced = new Plan.Aggregate(
                slid.entering(),
                keyRows,
                GroupRows.substitute(aggregate.calls(), slid.values()),
                aggregate.lifetime(),
                aggregate.maxSlots(),
                outputs);
        boolean inOrder = aggregate.calls().stream().anyMatch(AggregateCall::dependsOnOrder);
        Flow input = lowering.lower(
                sliced.input(), inOrder ? InputOrder.TOTAL : InputOrder.ANY, Exprs.columns(sliced.rowExpressions()));
        return new AggregateSplitter(graph, sliced, input)
                .bySlices(slide, needed)
                .project(results);
    }

    /**
     * A row counts for the window in which it appears and against the one in which it is gone, and the rest is sums.
     */
    Flow difference(Plan.Difference difference) {
        List<Expr.Input> keys = difference.outputs();
        List<Expr> compared = List.copyOf(difference.input().outputs().subList(1, keys.size()));
        SlidRows slid = SlidRows.of(difference.input());
        List<Expr> entering = slid == null ? null : slid.beforeWindow(compared);
        Plan input = difference.input();
        Expr appears = input.outputs().getFirst();
        Expr goes = WindowTimes.plus(appears, difference.slide());
        if (slid != null && entering != null) {
            input = slid.entering();
            compared = entering;
            appears = WindowTimes.firstEnd(slid.slide().time(), difference.slide());
            goes = WindowTimes.endAfterLast(slid.slide().time(), slid.slide().hop());
        }
        long gain = difference.kind() == StreamKind.ISTREAM ? 1 : -1;
        List<Expr> gained = Exprs.concat(List.of(appears), Exprs.concat(compared, List.of(Expr.Constant.of(gain))));
        List<Expr> lost = Exprs.concat(List.of(goes), Exprs.concat(compared, List.of(Expr.Constant.of(-gain))));
        Flow flow = lowering.lower(input, InputOrder.ANY, Exprs.columns(gained));

        Expr.Input times = new Expr.Input(
                keys.size(), new Column("times", Type.INT, false, Long.SIZE, Ordering.NONE), null, false);
        Schema schema = Exprs.schemaOf(Exprs.concat(keys, List.of(times)), keys.size());
        var groups = new Operation.Groups(
                schema,
                List.of(new Operation.StateColumns(new State(Merge.COUNT, List.of(times)), times.index())),
                keys.subList(0, 1));
        NodePlan.Upstream node = graph.partial(
                flow, List.of(flow.inSourceTerms(gained), flow.inSourceTerms(lost)), groups, difference.maxSlots());
        node = graph.add(List.of(node), new Operation.Aggregate(groups, InputOrder.TOTAL, false), schema);
        return Flow.of(graph.add(List.of(node), new Operation.Repeat(difference.kind()), schema), keys);
    }

    /** A key that follows from the window's end alone, in terms of that; null for any other. */
    private static @Nullable Expr keyOfEnd(Plan.Aggregate aggregate, int key, SlidRows slid) {
        List<Expr> choices = aggregate.keyRows().stream()
                .map(row -> Exprs.substitute(row.keys().get(key), slid.values()))
                .distinct()
                .toList();
        Expr first = choices.getFirst();
        return choices.size() == 1
                        && slid.readsEnd(first)
                        && Exprs.columns(choices).cardinality() == 1
                ? first
                : null;
    }
}
