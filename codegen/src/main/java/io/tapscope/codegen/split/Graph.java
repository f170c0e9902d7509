package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** The nodes of one query, as they are added. Each comes after those that it reads. */
final class Graph {
    private final String query;
    private final List<NodePlan> nodes = new ArrayList<>();

    /** Rows that a node gives, with their columns. */
    record Stage(NodePlan.Upstream node, List<Expr.Input> columns) {
        Schema schema() {
            return node.schema();
        }
    }

    Graph(String query) {
        this.query = query;
    }

    NodePlan.Upstream add(List<NodePlan.Upstream> inputs, Operation operation, Schema schema) {
        NodePlan node = new NodePlan(query + "#" + (nodes.size() + 1), inputs, operation, schema);
        nodes.add(node);
        return new NodePlan.Upstream(node.name(), schema);
    }

    /** A node that does what a flow has gathered. The projections are in terms of its source. */
    NodePlan.Upstream select(Flow flow, List<List<Expr>> projections, Schema schema) {
        return flow.source() == null
                ? flow.intake().add(this, flow.select(projections), select -> select, schema)
                : add(List.of(flow.source()), flow.select(projections), schema);
    }

    /** Rows of keys and states, which a low-level node merges as far as its table goes. */
    NodePlan.Upstream partial(Flow flow, List<List<Expr>> projections, Operation.Groups groups, int maxSlots) {
        return flow.source() == null
                ? flow.intake()
                        .add(
                                this,
                                flow.select(projections),
                                select -> new Operation.PartialAggregate(select, groups, maxSlots),
                                groups.schema())
                : select(flow, projections, groups.schema());
    }

    /** Rows of these values of a flow, in the order of its stream. */
    Stage inOrder(Flow flow, List<Expr> values, List<Expr.Input> columns, int keyColumns) {
        return inOrder(flow, List.of(flow.inSourceTerms(values)), columns, keyColumns, -1);
    }

    /**
     * Rows of these projections in the order of the stream, which may take further columns and a sort.
     *
     * @param lead a column that they must be sorted by first, or -1
     */
    Stage inOrder(Flow flow, List<List<Expr>> projections, List<Expr.Input> given, int keyColumns, int lead) {
        return sorted(flow, projections, given, keyColumns, lead, Plan.Sort.NO_END);
    }

    /** The rows of a flow in the order of its stream. A sort may discard all but the first {@code wanted}. */
    Stage first(Flow flow, List<Expr.Input> columns, long wanted) {
        return sorted(flow, List.of(flow.values()), columns, 0, -1, wanted);
    }

    private Stage sorted(
            Flow flow, List<List<Expr>> projections, List<Expr.Input> given, int keyColumns, int lead, long wanted) {
        boolean leads = lead >= 0 && !given.get(lead).ordering().isSorted();
        List<List<Expr>> rows =
                projections.stream().<List<Expr>>map(ArrayList::new).toList();
        List<Expr.Input> columns = new ArrayList<>(given);
        List<SortKey> keys = new ArrayList<>();
        List<Expr.Input> release = new ArrayList<>();
        if (leads) {
            keys.add(new SortKey(lead, given.get(lead).ordering().direction() < 0, false));
            release.add(given.get(lead));
        }
        for (Expr place : leads ? flow.place() : flow.sortedBy()) {
            int known = rows.size() == 1 ? rows.getFirst().indexOf(place) : -1;
            Expr.Input column = Orderings.column(known < 0 ? columns.size() : known, ExprText.of(place), place);
            if (known < 0) {
                columns.add(column);
                rows.forEach(row -> row.add(place));
            }
            release.addAll(keys.isEmpty() ? List.of(column) : List.of());
            keys.add(new SortKey(column.index(), column.ordering().direction() < 0, false));
        }
        Schema schema = Exprs.schemaOf(columns, keyColumns);
        NodePlan.Upstream node = select(flow, rows, schema);
        release.removeIf(column -> column.ofClock() == null);
        return new Stage(
                keys.isEmpty() ? node : add(List.of(node), new Operation.Sort(keys, 0, wanted, release), schema),
                columns);
    }

    /** Rows of keys and states in the order of one increasing column, with ties in any order. */
    Stage sortedBy(Flow flow, GroupRows rows, Expr.Input column) {
        Operation sort = new Operation.CoarseSort(column);
        return new Stage(
                add(List.of(select(flow, rows.projections, rows.schema())), sort, rows.schema()), rows.columns);
    }

    /** Ends in a node that has the query's name and these columns. */
    List<NodePlan> finish(Flow flow, List<Expr.Input> columns) {
        Flow sorted = flow;
        if (!flow.sortedBy().isEmpty()) {
            sorted = Flow.of(first(flow, columns, Plan.Sort.NO_END).node(), columns);
        }
        select(sorted, List.of(sorted.values()), Exprs.schemaOf(columns, 0));
        NodePlan last = nodes.removeLast();
        nodes.add(new NodePlan(query, last.inputs(), last.operation(), last.schema()));
        return List.copyOf(nodes);
    }
}
