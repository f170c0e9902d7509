package io.tapscope.codegen.split;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.Locale;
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

    /** What follows the name of one node. */
    public static String of(NodePlan node) {
        return new PlanText().describe(node).text.toString();
    }

    private void node(NodePlan node) {
        text.append(node.inputs().isEmpty() ? "  low-level " : "  high-level ")
                .append(node.name())
                .append(": ");
        describe(node);
    }

    private PlanText describe(NodePlan node) {
        operation(node.operation(), node);
        line("state", StateText.of(node.operation(), node));
        line("schema", node.schema().toString());
        return this;
    }

    private void operation(Operation operation, NodePlan node) {
        switch (operation) {
            case Operation.Defragment whole -> heading("reassembly", node).select(whole.select(), node.schema());
            case Operation.Decode decode -> heading(decode.use().protocol().name(), node);
            case Operation.DecodeDatagrams decode -> {
                operation(decode.reader(), node);
                line("decodes", decode.use().protocol().name());
                conditions("from", decode.packets().conditions());
            }
            case Operation.Select select -> heading("select", node).select(select, node.schema());
            case Operation.PartialAggregate partial -> {
                heading("partial aggregate", node).select(partial.select(), node.schema());
                grouping(partial.groups());
            }
            case Operation.Feed feed -> text.append("rows of " + feed.name() + "\n");
            case Operation.TableRows rows ->
                text.append("rows of '" + rows.table().name() + "'\n");
            case Operation.Aggregate aggregate -> heading("aggregate", node).grouping(aggregate.groups());
            case Operation.Sort sort -> sort(sort, node);
            case Operation.Limit limit -> {
                String windows =
                        limit.windows().stream().map(node.schema().names()::get).collect(joining(", "));
                heading("limit", node)
                        .line(
                                "keeps",
                                (limit.end() - limit.offset())
                                        + (limit.offset() == 0 ? "" : " after " + limit.offset())
                                        + (windows.isEmpty() ? "" : " for each " + windows));
            }
            case Operation.CoarseSort sort ->
                heading("sort", node).line("order by", sort.column().name() + ", with ties in any order");
            case Operation.Slide slide -> slide(slide, node);
            case Operation.Repeat repeat -> heading(repeat.kind().name().toLowerCase(Locale.ROOT), node);
            case Operation.Updates updates ->
                heading(updates.kind().name().toLowerCase(Locale.ROOT), node).stage(updates.relation(), node);
            case Operation.Union _ -> heading("union", node);
            case Operation.Export _ -> heading("messages", node);
            case Operation.Reclock reclock ->
                heading("new clock", node).line("follows", reclock.column().name());
            case Operation.Join join -> join(join, node);
            case Operation.Session session -> heading("sessions", node).session(session);
            case Operation.Lag lag -> {
                heading("lag", node).line("for each", keysOf(lag.keys()));
                line("holds", until(lag.keys().windows()));
            }
            case Operation.Running running -> {
                heading("every window", node).grouping(running.groups());
                conditions(
                        "closing",
                        running.closing() == null
                                ? List.of()
                                : running.closing().conditions());
            }
            case Operation.Sample sample -> heading("sample", node).sample(sample, node.schema());
            case Operation.Apply apply -> heading(apply.operator().name(), node);
        }
    }

    private PlanText heading(String kind, NodePlan node) {
        String inputs = node.inputs().stream().map(NodePlan.Upstream::name).collect(joining(" and "));
        String order = node.operation().needs() == InputOrder.ANY ? "any order" : "stream order";
        text.append(kind + " of " + (inputs.isEmpty() ? "packets" : inputs) + ", in " + order + "\n");
        return this;
    }

    private void slide(Operation.Slide slide, NodePlan node) {
        boolean merges = slide.groups() != null;
        heading(merges ? "sliding merge" : "sliding window", node)
                .line("window", slide.hop().toString());
    }

    private void sort(Operation.Sort sort, NodePlan node) {
        heading("sort", node)
                .line(
                        "order by",
                        sort.keys().stream().map(key -> sortKey(key, node)).collect(joining(", ")));
        line("holds", until(sort.release()));
    }

    /** Each stage comes after its inputs. */
    private void stage(StagePlan stage, NodePlan node) {
        switch (stage) {
            case StagePlan.Window window ->
                line(
                        "window",
                        extentOf(window) + " of "
                                + node.inputs().get(window.input()).name());
            case StagePlan.Select select -> {
                select.inputs().forEach(input -> stage(input, node));
                line(
                        "union",
                        select.inputs().size() > 1
                                ? "of the last " + select.inputs().size()
                                : "");
                conditions("where", select.select().conditions());
            }
            case StagePlan.Join join -> {
                stage(join.left(), node);
                stage(join.right(), node);
                line("join", join.kind().name().toLowerCase(Locale.ROOT) + ", keeping the rows of both sides");
                conditions("on", join.condition().conditions());
            }
            case StagePlan.Group group -> {
                stage(group.input(), node);
                line("group by", keysOf(group.groups()));
                line(
                        "keeps",
                        switch (group.leaving()) {
                            case ALL_AT_ONCE -> "one state for each group";
                            case OLDEST_FIRST -> "a queue of states for each group";
                            case IN_ANY_ORDER -> "a tree of states for each group";
                        });
            }
        }
    }

    private static String extentOf(StagePlan.Window window) {
        if (window.hop() != null) {
            return window.hop().toString();
        }
        String keys = keysOf(new Operation.Groups(window.schema(), List.of(), List.of()));
        long slide = window.timing().slideSeconds();
        return (keys.isEmpty() ? "" : "PARTITION BY " + keys + " ")
                + (window.extent().rows() == 0
                        ? "RANGE UNBOUNDED"
                        : "ROWS " + window.extent().rows())
                + (slide == 0 ? "" : " SLIDE " + slide + " SECONDS")
                + (window.extent().untilColumn() < 0 ? "" : " UNTIL until");
    }

    private void session(Operation.Session session) {
        List<Expr> timeouts = session.timeouts().projections().getFirst();
        line("group by", keysOf(session.groups()));
        line("idle", ExprText.of(timeouts.getFirst()));
        line(
                "active",
                timeouts.getLast().equals(Expr.Constant.of(Long.MAX_VALUE)) ? "" : ExprText.of(timeouts.getLast()));
    }

    private void sample(Operation.Sample sample, Schema output) {
        grouping(sample.groups());
        line("within", keysOf(sample.supergroups()));
        conditions("where", sample.where().conditions());
        conditions("clean if", sample.cleaningWhen().conditions());
        conditions("keep if", sample.cleaningBy().conditions());
        select(sample.result(), output);
    }

    private void join(Operation.Join join, NodePlan node) {
        heading(join.kind().name().toLowerCase(Locale.ROOT) + " join", node)
                .conditions("on", join.pair().conditions());
        if (join.table() != null) {
            line("table", "'" + join.table().table().name() + "'");
        } else {
            line("left", "waits " + until(join.left().passed()));
            line("right", "stays " + until(join.right().passed()));
        }
    }

    private void select(Operation.Select select, Schema output) {
        conditions("where", select.conditions());
        for (List<Expr> projection : select.projections()) {
            StringJoiner items = new StringJoiner(", ");
            for (int i = 0; i < output.size(); i++) {
                String value = ExprText.of(projection.get(i));
                items.add(
                        value.equals(output.column(i).name())
                                ? value
                                : value + " AS " + output.column(i).name());
            }
            line("project", items.toString());
        }
    }

    private void conditions(String label, List<Expr> conditions) {
        conditions(label, conditions, text);
    }

    public static void conditions(String label, List<Expr> conditions, StringBuilder text) {
        for (int i = 0; i < conditions.size(); i++) {
            line(i == 0 ? label : "and", condition(conditions.get(i)), text);
        }
    }

    private void grouping(Operation.Groups groups) {
        line("group by", keysOf(groups));
        line(
                "window",
                groups.windows().isEmpty() ? "none: the end of input closes all groups" : names(groups.windows()));
    }

    private static String keysOf(Operation.Groups groups) {
        return String.join(
                ", ", groups.schema().names().subList(0, groups.schema().keyColumns()));
    }

    private static String until(List<Expr.Input> windows) {
        return names(windows).isEmpty() ? "until the input ends" : "until the clock passes " + names(windows);
    }

    private void line(String label, String value) {
        line(label, value, text);
    }

    /** Adds a detail of a node, unless it is empty. */
    public static void line(String label, String value, StringBuilder text) {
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
        return node.schema().column(key.column()).name()
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() ? " NULLS FIRST" : "");
    }

    private static String names(List<Expr.Input> columns) {
        return columns.stream()
                .filter(column -> column.ofClock() != null)
                .map(Expr.Input::name)
                .collect(joining(", "));
    }
}
