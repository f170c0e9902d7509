package io.tapscope.codegen.split;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import java.util.List;
import java.util.StringJoiner;

/** Describes a split query for {@code explain}. A {@code ?} after a type means that the column can be NULL. */
public final class PlanText {
    private final StringBuilder text = new StringBuilder();

    private PlanText() {}

    public static String of(QueryPlan plan) {
        PlanText out = new PlanText();
        out.text.append("query ").append(plan.name()).append('\n');
        for (Expr.Parameter parameter : plan.query().parameters()) {
            String value = parameter.defaultValue() == null ? "" : " = " + parameter.defaultValue();
            out.text.append("  parameter $" + parameter.name() + " "
                    + parameter.declared().name() + value + "\n");
        }
        plan.nodes().forEach(out::node);
        return out.text.toString();
    }

    private void node(NodePlan node) {
        NodePlan.Upstream input = node.input();
        text.append(input == null ? "  low-level " : "  high-level ")
                .append(node.name())
                .append(": ");
        switch (node.operation()) {
            case Operation.Select select -> {
                heading("select", node);
                select(select, node);
            }
            case Operation.PartialAggregate partial -> {
                heading("partial aggregate", node);
                select(partial.select(), node);
                grouping(node);
                line("slots", partial.maxSlots() == Integer.MAX_VALUE ? "" : Integer.toString(partial.maxSlots()));
            }
            case Operation.Feed feed -> text.append("rows of " + feed.name() + "\n");
            case Operation.Aggregate _ -> {
                heading("aggregate", node);
                grouping(node);
            }
            case Operation.Sort sort -> {
                heading("sort", node);
                line(
                        "order by",
                        sort.keys().stream().map(key -> sortKey(key, node)).collect(joining(", ")));
                line(
                        "holds",
                        node.windows().isEmpty()
                                ? "until the input ends"
                                : "until the clock passes " + names(node.windows()));
            }
            case Operation.Limit limit -> {
                heading("limit", node);
                String windows =
                        names(limit.windows().stream().map(node.columns()::get).toList());
                line(
                        "keeps",
                        (limit.end() - limit.offset())
                                + (limit.offset() == 0 ? "" : " after " + limit.offset())
                                + (windows.isEmpty() ? "" : " for each " + windows));
            }
        }
        line("schema", node.schema().toString());
    }

    private void heading(String kind, NodePlan node) {
        NodePlan.Upstream input = node.input();
        String order = node.operation().needs() == InputOrder.ANY ? "any order" : "stream order";
        text.append(kind + " of " + (input == null ? "packets" : input.name()) + ", in " + order + "\n");
    }

    private void select(Operation.Select select, NodePlan node) {
        for (int i = 0; i < select.conditions().size(); i++) {
            line(i == 0 ? "where" : "and", condition(select.conditions().get(i)));
        }
        for (List<Expr> projection : select.projections()) {
            StringJoiner items = new StringJoiner(", ");
            for (Expr.Input column : node.columns()) {
                String value = ExprText.of(projection.get(column.index()));
                items.add(value.equals(column.name()) ? value : value + " AS " + column.name());
            }
            line("project", items.toString());
        }
    }

    private void grouping(NodePlan node) {
        line("group by", names(node.columns().subList(0, node.keyColumns())));
        line("window", node.windows().isEmpty() ? "none: the end of input closes all groups" : names(node.windows()));
    }

    private void line(String label, String value) {
        if (!value.isEmpty()) {
            text.append("    ")
                    .append(label)
                    .append(" ".repeat(10 - label.length()))
                    .append(value)
                    .append('\n');
        }
    }

    /** The test for a transport stream reads a field that queries do not know. */
    private static String condition(Expr condition) {
        for (PacketStream stream : PacketStream.ALL) {
            List<Expr> test = List.of(new Expr.PacketField(Fields.TRANSPORT_KIND), Expr.Constant.of(stream.lowest()));
            if (Fields.TRANSPORT_KIND.equals(stream.field())
                    && condition.operands().equals(test)) {
                return "is " + stream.name();
            }
        }
        return ExprText.of(condition);
    }

    private static String sortKey(SortKey key, NodePlan node) {
        return node.columns().get(key.column()).name()
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() ? " NULLS FIRST" : "");
    }

    private static String names(List<Expr.Input> columns) {
        return columns.stream().map(Expr.Input::name).collect(joining(", "));
    }
}
