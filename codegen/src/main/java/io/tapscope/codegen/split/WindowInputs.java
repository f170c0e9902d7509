package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Relations;
import io.tapscope.highlevel.window.Arrivals;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.LastRows;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Makes the inputs of an {@link Operation.Updates}. All that depends on a row alone is computed before its window, so
 * that it goes as it came even if a parameter or a table has changed meanwhile.
 */
final class WindowInputs {
    private static final Expr TIMESTAMP = PacketColumns.PLACE.getFirst();
    private static final Expr POSITION = PacketColumns.PLACE.getLast();

    final List<NodePlan.Upstream> nodes = new ArrayList<>();

    private final Graph graph;
    private final Lowering lowering;
    private final List<Plan> sources;

    /** Whether the reports are of the whole relation, and no stage above the windows keeps it. */
    private final boolean isReplayed;

    /** Whether a step can give rows although nothing has changed, so that a row that WHERE drops still counts. */
    private final boolean showsSteps;

    WindowInputs(Graph graph, Lowering lowering, Plan.Updates updates) {
        this.graph = graph;
        this.lowering = lowering;
        sources = updates.inputs();
        List<Plan> steps = Relations.steps(updates.relation());
        isReplayed = updates.kind() == StreamKind.RSTREAM
                && steps.stream().noneMatch(step -> step instanceof Plan.Join || step instanceof Plan.Aggregate);
        showsSteps = updates.kind() == StreamKind.RSTREAM
                || sources.size() > Relations.windows(updates.relation()).size()
                || steps.stream()
                        .anyMatch(step -> step instanceof Plan.Aggregate aggregate
                                && aggregate.lifetime().equals(new Plan.Lifetime.Window(true)));
    }

    /** A stage that selects from a window or a table. The place of a packet stands for that of any row. */
    StagePlan add(Plan leaf, Operation.Select select, Schema schema) {
        Plan.Window window = leaf instanceof Plan.Window own ? own : null;
        Plan source = window == null ? leaf : window.input();
        Expr nanos = window == null || window.nanos() == null ? Expr.Constant.of(0) : window.nanos();
        Expr until = window == null ? null : window.until();
        long rows = window == null ? 0 : window.clause().rows();
        boolean ofPackets = nanos.equals(TIMESTAMP);
        boolean filtersFirst =
                window == null || (rows == 0 && until == null && !showsSteps && (ofPackets || sources.size() == 1));
        List<Expr> conditions = filtersFirst ? List.of() : select.conditions();

        Columns held = new Columns(false);
        List<Expr> partition = window == null ? List.of() : window.partition();
        partition.forEach(key -> held.append(key, ExprText.of(key)));
        Expr.Input time = place(held, nanos, "nanos");
        Expr.Input position = place(held, ofPackets ? POSITION : Expr.Constant.of(0), "position");
        int untilColumn =
                until == null ? -1 : held.append(isTrue(until), "until").index();
        Expr passes = isTrue(Exprs.allOf(conditions));
        List<Expr> test = conditions.isEmpty() ? List.of() : List.of(held.append(passes, "passes"));
        UnaryOperator<Expr> carry = value -> value instanceof Expr.Constant
                ? value
                : value.equals(TIMESTAMP)
                        ? time
                        : value.equals(POSITION)
                                ? position
                                : held.add(
                                        conditions.isEmpty() || Exprs.isTrivial(value)
                                                ? value
                                                : Exprs.when(passes, value));
        var after = new Operation.Select(
                test,
                select.projections().stream()
                        .map(values -> values.stream().map(carry).toList())
                        .toList());

        List<Expr> first = filtersFirst ? select.conditions() : List.of();
        Flow flow = lowering.lower(source, InputOrder.TOTAL, Exprs.columns(Exprs.concat(held.values, first)))
                .filter(first);
        int lead = time.ordering().isOrdered() ? time.index() : -1;
        Graph.Stage input =
                graph.inOrder(flow, List.of(flow.inSourceTerms(held.values)), held.columns, partition.size(), lead);
        nodes.add(input.node());

        int number = window == null
                ? Arrivals.Timing.TABLE
                : ofPackets ? Arrivals.Timing.PACKETS : 1 + sources.indexOf(source);
        long slide = window == null ? 0 : window.clause().slideSeconds();
        long range = window == null ? 0 : window.clause().rangeSeconds();
        var stage = new StagePlan.Window(
                nodes.size() - 1,
                input.schema(),
                new Arrivals.Timing(time.index(), position.index(), number, slide),
                time,
                range == 0 ? null : new Hop(range, slide),
                new LastRows.Extent(rows, untilColumn, isReplayed));
        return new StagePlan.Select(List.of(stage), after, schema);
    }

    /** A column that is as wide as those of a packet's place. */
    private static Expr.Input place(Columns held, Expr value, String name) {
        Expr.Input column = held.append(value, name);
        held.columns.set(
                column.index(),
                new Expr.Input(
                        column.index(),
                        new Column(name, Type.INT, false, Long.SIZE - 1, column.ordering()),
                        column.ofClock(),
                        false));
        return held.columns.getLast();
    }

    private static Expr isTrue(Expr condition) {
        return Facts.of(condition).nullable()
                ? Expr.Special.of(Operator.CASE, condition, Expr.Constant.TRUE, new Expr.Constant(Type.BOOL, 0L))
                : condition;
    }
}
