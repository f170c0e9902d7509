package io.tapscope.codegen.split;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.Depth;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Splits a query. All filters and projections over packets run in the low-level node, and so does the first half of an
 * aggregation. Each step says what order it needs, and packets are sorted only for a step that needs all of it.
 */
public final class Splitter {
    private final Graph graph;
    private final SlideSplitter slides;
    private final Span span;
    private boolean readsIp;
    private int steps;

    private Splitter(NamedQuery query) {
        graph = new Graph(query.name());
        slides = new SlideSplitter(graph, this::lower);
        span = query.span();
    }

    public static QueryPlan split(NamedQuery query) {
        Splitter splitter = new Splitter(query);
        Flow flow = splitter.inOrder(query.plan(), all(query.plan()));
        return new QueryPlan(query, splitter.graph.finish(flow, query.plan().outputs()), splitter.readsIp);
    }

    private Flow inOrder(Plan plan, BitSet used) {
        return lower(plan, InputOrder.TOTAL, used);
    }

    /** Outputs that are not {@code used} may become NULL. */
    private Flow lower(Plan plan, InputOrder needed, BitSet used) {
        if (++steps > QueryLimits.MAX_STEPS) {
            throw new QueryException(
                    span,
                    "this query has over " + QueryLimits.MAX_STEPS
                            + " steps once its views are written out; give the shared ones a query_name");
        }
        SlidRows slid = SlidRows.of(plan);
        if (slid != null) {
            return slides.rows(slid, used);
        }
        return switch (plan) {
            case Plan.Slide _, Plan.Window _ -> throw new IllegalStateException("a window is split with its reader");
            case Plan.Updates updates -> new UpdateSplitter(graph, this::lower, updates).split();
            case Plan.Difference difference -> slides.difference(difference);
            case Plan.Scan scan -> scan(scan);
            case Plan.Records records -> records(records.feed());
            case Plan.Feed feed -> supplied(new Operation.Feed(feed.name()), feed);
            case Plan.TableRows rows -> supplied(new Operation.TableRows(rows.table()), rows);
            // Repeating a selection costs less than sorting its rows and sending them all up.
            case Plan.Read read ->
                Lineage.isSelectionOfPackets(read) || Lineage.isSelectionOfTable(read)
                        ? lower(read.definition(), needed, used)
                        : Flow.of(
                                new NodePlan.Upstream(read.query(), Exprs.schemaOf(read.outputs(), 0)), read.outputs());
            case Plan.Filter filter -> {
                BitSet read = Exprs.columns(filter.conditions());
                read.or(used);
                yield lower(filter.input(), needed, read).filter(filter.conditions());
            }
            case Plan.Project project -> {
                BitSet read = Exprs.columns(
                        used.stream().mapToObj(project.values()::get).toList());
                yield lower(project.input(), needed, read).project(project.values());
            }
            case Plan.Aggregate aggregate -> aggregate(aggregate, needed);
            case Plan.Sort sort -> sort(sort);
            case Plan.Union union -> union(union, needed, used);
            case Plan.Reclock reclock -> reclock(reclock, used);
            case Plan.Join join -> new JoinSplitter(graph, join, used).split(this::inOrder);
            case Plan.Lag lag -> new SequenceSplitter(graph, this::inOrder).lag(lag, used);
            case Plan.Sample sample -> new SequenceSplitter(graph, this::inOrder).sample(sample);
            case Plan.Apply apply -> apply(apply);
            case Plan.Defragment whole ->
                lower(whole.input(), needed, used).through(new Defragmenting(Depth.OUTER, List.of()));
            case Plan.Decode decode ->
                new Decoding(decode, lower(decode.input(), InputOrder.ANY, all(decode.input()))).flow();
        };
    }

    private Flow supplied(Operation operation, Plan plan) {
        return Flow.of(graph.add(List.of(), operation, Exprs.schemaOf(plan.outputs(), 0)), plan.outputs());
    }

    private static Flow records(FeedSchema feed) {
        return new Flow(
                null,
                List.of(Expr.Special.of(
                        Operator.EQUAL, new Expr.PacketField(Fields.FEED), Expr.Constant.of(feed.number()))),
                Exprs.concat(
                        Expr.Stored.columnsAt(new Expr.PacketField(Fields.FEED_ROW), feed.schema()),
                        PacketColumns.PLACE),
                PacketColumns.PLACE);
    }

    private Flow scan(Plan.Scan scan) {
        PacketStream stream = scan.stream();
        readsIp |= stream.needsIp();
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
        return new Flow(null, conditions, PacketColumns.VALUES, PacketColumns.PLACE);
    }

    private Flow aggregate(Plan.Aggregate aggregate, InputOrder needed) {
        Flow sliced = slides.aggregate(aggregate, needed);
        if (sliced != null) {
            return sliced;
        }
        boolean inOrder = aggregate.lifetime() instanceof Plan.Lifetime.Session
                || aggregate.calls().stream().anyMatch(AggregateCall::dependsOnOrder);
        Flow input = lower(
                aggregate.input(),
                inOrder ? InputOrder.TOTAL : InputOrder.ANY,
                Exprs.columns(aggregate.rowExpressions()));
        AggregateSplitter splitter = new AggregateSplitter(graph, aggregate, input);
        return switch (aggregate.lifetime()) {
            case Plan.Lifetime.Window window -> splitter.byWindow(needed, window.hasTotal());
            case Plan.Lifetime.Session session -> splitter.sessions(session);
            case Plan.Lifetime.Running running ->
                splitter.running(
                        running,
                        inOrder(running.ticks(), all(running.ticks())),
                        running.ticks().outputs().getFirst());
        };
    }

    private Flow sort(Plan.Sort sort) {
        Flow flow = sort.keys().isEmpty() ? inOrder(sort.input(), all(sort)) : withPlaces(sort.input());
        List<Expr.Input> columns = new ArrayList<>(sort.input().outputs());
        NodePlan.Upstream node;
        if (sort.keys().isEmpty()) {
            node = graph.first(flow, columns, sort.windows().isEmpty() ? sort.end() : Plan.Sort.NO_END)
                    .node();
        } else {
            List<SortKey> keys = new ArrayList<>();
            sort.windows().forEach(window -> keys.add(SortKey.natural(Exprs.schemaOf(columns, 0), window)));
            keys.addAll(sort.keys());
            List<Expr> values = new ArrayList<>(flow.values());
            for (Expr place : flow.place()) {
                if (!values.contains(place)) {
                    values.add(place);
                    columns.add(Orderings.column(columns.size(), ExprText.of(place), place)
                            .unordered());
                }
                int column = values.indexOf(place);
                if (keys.stream().noneMatch(key -> key.column() == column)) {
                    keys.add(new SortKey(column, Orderings.of(place).direction() < 0, false));
                }
            }
            node = graph.select(flow, List.of(values), Exprs.schemaOf(columns, 0));
            sort.outputs().forEach(column -> columns.set(column.index(), column));
            List<Expr.Input> release =
                    sort.releaseColumns().stream().map(columns::get).toList();
            node = graph.add(
                    List.of(node),
                    new Operation.Sort(keys, sort.windows().size(), sort.end(), release),
                    Exprs.schemaOf(columns, 0));
        }
        if (sort.end() != Plan.Sort.NO_END) {
            node = graph.add(
                    List.of(node), new Operation.Limit(sort.windows(), sort.offset(), sort.end()), node.schema());
        }
        return Flow.of(node, sort.outputs());
    }

    /**
     * For a reader that sorts anyway. Groups need not be sorted by their keys first, since those can break its ties.
     */
    private Flow withPlaces(Plan plan) {
        if (plan instanceof Plan.Aggregate aggregate && aggregate.lifetime() instanceof Plan.Lifetime.Window) {
            Flow groups = lower(plan, InputOrder.ANY, all(plan));
            List<Expr> keys = aggregate.keyColumns().stream()
                    .sorted(Comparator.comparing(key -> key.ofClock() == null))
                    .<Expr>map(key -> key)
                    .toList();
            return new Flow(groups.source(), groups.conditions(), groups.values(), groups.inSourceTerms(keys));
        }
        return switch (plan) {
            case Plan.Project project
            when isOfGroups(plan) -> withPlaces(project.input()).project(project.values());
            case Plan.Filter filter
            when isOfGroups(plan) -> withPlaces(filter.input()).filter(filter.conditions());
            default -> inOrder(plan, all(plan));
        };
    }

    private static boolean isOfGroups(Plan plan) {
        return plan instanceof Plan.Aggregate
                || ((plan instanceof Plan.Project || plan instanceof Plan.Filter)
                        && isOfGroups(((Plan.Unary) plan).input()));
    }

    /** Each row takes along what it is to be sorted by: its packet's place, or the merge column and its own number. */
    private Flow union(Plan.Union union, InputOrder needed, BitSet wanted) {
        boolean byPacket = needed == InputOrder.TOTAL && union.ofPackets();
        boolean byColumn = needed == InputOrder.TOTAL && !union.ofPackets() && union.column() >= 0;
        BitSet used = (BitSet) wanted.clone();
        used.set(Math.max(0, union.column()), byColumn || used.get(Math.max(0, union.column())));
        Columns shared = new Columns(false);
        List<Expr> carried = shared.carry(union.outputs(), used);
        List<Expr> sortedBy = new ArrayList<>(byColumn ? List.of(carried.get(union.column())) : List.of());
        List<Expr> places = byPacket
                ? Exprs.concat(
                        PacketColumns.PLACE,
                        List.of(Expr.Constant.of(union.inputs().size())))
                : byColumn ? List.of(Expr.Constant.of(union.inputs().size()), new Expr.RowNumber()) : List.of();
        List<Expr> own = List.copyOf(shared.values);
        places.forEach(place ->
                sortedBy.add(shared.append(place, place instanceof Expr.Constant ? "input" : ExprText.of(place))));
        Schema schema = Exprs.schemaOf(shared.columns, 0);
        List<NodePlan.Upstream> inputs = new ArrayList<>();
        for (Plan input : union.inputs()) {
            Flow flow = lower(input, needed, used).project(own);
            if (needed == InputOrder.TOTAL && !byPacket && !flow.sortedBy().isEmpty()) {
                List<Expr.Input> columns = shared.columns.subList(0, own.size());
                flow = Flow.of(graph.first(flow, columns, Plan.Sort.NO_END).node(), columns);
            }
            Expr number = Expr.Constant.of(inputs.size());
            List<Expr> place = places.stream()
                    .map(value -> value instanceof Expr.Constant ? number : value)
                    .toList();
            inputs.add(graph.select(flow, List.of(Exprs.concat(flow.values(), place)), schema));
        }
        return new Flow(graph.add(inputs, new Operation.Union(), schema), List.of(), carried, sortedBy);
    }

    private Flow reclock(Plan.Reclock reclock, BitSet wanted) {
        BitSet used = (BitSet) wanted.clone();
        used.set(reclock.column());
        Columns columns = new Columns(false);
        List<Expr> carried = columns.carry(reclock.outputs(), used);
        Graph.Stage rows = columns.inOrder(graph, inOrder(reclock.input(), used), 0);
        Expr.Input column = (Expr.Input) carried.get(reclock.column());
        return Flow.of(
                graph.add(List.of(rows.node()), new Operation.Reclock(Clocks.vouchedBy(column), column), rows.schema()),
                carried);
    }

    /** A plug-in gets exactly the columns that it asked for. */
    private Flow apply(Plan.Apply apply) {
        List<Expr.Input> columns = apply.input().outputs();
        Graph.Stage sorted =
                graph.inOrder(inOrder(apply.input(), all(apply.input())), List.copyOf(columns), columns, 0);
        NodePlan.Upstream input = graph.select(
                Flow.of(sorted.node(), columns), List.of(List.copyOf(columns)), Exprs.schemaOf(columns, 0));
        Operation operation = new Operation.Apply(apply.operator(), apply.arguments());
        return Flow.of(graph.add(List.of(input), operation, Exprs.schemaOf(apply.outputs(), 0)), apply.outputs());
    }

    private static BitSet all(Plan plan) {
        return Exprs.columns(plan.outputs());
    }
}
