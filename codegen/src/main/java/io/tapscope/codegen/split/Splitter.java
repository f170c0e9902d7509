package io.tapscope.codegen.split;

import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a query. All filters and projections over packets run in the low-level node, and so does the first half of an
 * aggregation. Each step says what order it needs, and packets are sorted only for a step that needs all of it.
 */
public final class Splitter {
    private final Chain chain;
    private boolean readsIp;

    private Splitter(String query) {
        chain = new Chain(query);
    }

    public static QueryPlan split(NamedQuery query) {
        Splitter splitter = new Splitter(query.name());
        Plan plan = query.plan();
        Plan inOrder =
                isSelectionOfPackets(plan) ? new Plan.Sort(plan, List.of(), List.of(), 0, Plan.Sort.NO_END) : plan;
        Flow flow = splitter.lower(inOrder, InputOrder.TOTAL);
        return new QueryPlan(query, splitter.chain.finish(flow, plan.outputs()), splitter.readsIp);
    }

    private Flow lower(Plan plan, InputOrder needed) {
        return switch (plan) {
            case Plan.Scan scan -> scan(scan);
            case Plan.Feed feed ->
                Flow.of(chain.add(null, new Operation.Feed(feed.name()), feed.outputs(), 0), feed.outputs());
            // Repeating a selection costs less than sorting its rows and sending them all up.
            case Plan.Read read ->
                isSelectionOfPackets(read.definition())
                        ? lower(read.definition(), needed)
                        : Flow.of(
                                new NodePlan.Upstream(read.query(), NodePlan.schemaOf(read.outputs(), 0)),
                                read.outputs());
            case Plan.Filter filter -> lower(filter.input(), needed).filter(filter.conditions());
            case Plan.Project project -> lower(project.input(), needed).project(project.values());
            case Plan.Aggregate aggregate -> aggregate(aggregate, needed);
            case Plan.Sort sort -> sort(sort);
        };
    }

    private Flow scan(Plan.Scan scan) {
        PacketStream stream = scan.stream();
        readsIp = stream.needsIp();
        List<Expr> conditions = new ArrayList<>();
        if (stream.field() != null) {
            Expr field = new Expr.PacketField(stream.field());
            conditions.add(
                    stream.lowest() == stream.highest()
                            ? Expr.Special.of(Operator.EQUAL, field, Expr.Constant.of(stream.lowest()))
                            : Exprs.isNotNull(field));
        }
        List<Expr> onInterface = new ArrayList<>();
        for (String iface : scan.interfaces()) {
            Expr name = new Expr.Constant(Type.STRING, Literals.bytesOf(iface));
            onInterface.add(Expr.Special.of(Operator.EQUAL, new Expr.PacketField(Fields.named("iface")), name));
        }
        if (!onInterface.isEmpty()) {
            conditions.add(new Expr.Special(Operator.OR, onInterface));
        }
        return new Flow(null, conditions, PacketColumns.VALUES);
    }

    private Flow aggregate(Plan.Aggregate aggregate, InputOrder needed) {
        boolean inOrder =
                aggregate.calls().stream().anyMatch(call -> call.function().dependsOnOrder());
        Flow input = lower(aggregate.input(), inOrder ? InputOrder.TOTAL : InputOrder.ANY);
        return new AggregateSplitter(chain, aggregate, input).split(needed);
    }

    private Flow sort(Plan.Sort sort) {
        Flow flow = lower(sort.input(), InputOrder.TOTAL);
        boolean inOrderAlready = sort.keys().isEmpty() && flow.source() != null;
        List<Expr> values = new ArrayList<>(flow.values());
        List<Expr.Input> columns = new ArrayList<>(sort.input().outputs());
        for (Expr place : inOrderAlready ? List.<Expr>of() : flow.place()) {
            columns.add(Orderings.column(values.size(), ExprText.of(place), place));
            values.add(place);
        }
        NodePlan.Upstream node = chain.add(flow.source(), flow.select(List.of(values)), columns, 0);
        if (!inOrderAlready) {
            int firstPlace = flow.values().size();
            List<SortKey> keys = new ArrayList<>();
            for (int window : sort.windows()) {
                keys.add(SortKey.natural(node.schema(), window));
            }
            keys.addAll(sort.keys());
            for (int column = firstPlace; column < columns.size(); column++) {
                keys.add(new SortKey(column, false, false));
                columns.set(
                        column,
                        sort.keys().isEmpty()
                                ? columns.get(column)
                                : columns.get(column).unordered());
            }
            sort.outputs().forEach(column -> columns.set(column.index(), column));
            List<Integer> release = sort.keys().isEmpty() ? List.of(firstPlace) : sort.releaseColumns();
            node = chain.add(node, new Operation.Sort(keys, sort.windows().size(), sort.end(), release), columns, 0);
        }
        if (sort.end() != Plan.Sort.NO_END) {
            node = chain.add(node, new Operation.Limit(sort.windows(), sort.offset(), sort.end()), columns, 0);
        }
        return Flow.of(node, sort.outputs());
    }

    private static boolean isSelectionOfPackets(Plan plan) {
        return switch (plan) {
            case Plan.Scan _ -> true;
            case Plan.Read read -> isSelectionOfPackets(read.definition());
            case Plan.Filter filter -> isSelectionOfPackets(filter.input());
            case Plan.Project project -> isSelectionOfPackets(project.input());
            case Plan.Feed _, Plan.Aggregate _, Plan.Sort _ -> false;
        };
    }
}
