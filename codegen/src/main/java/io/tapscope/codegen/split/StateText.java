package io.tapscope.codegen.split;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.window.GroupStage;
import io.tapscope.highlevel.window.LastRows;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says how much a node can hold, or what that grows with, and what happens when its budget has no room. */
final class StateText {
    /** A bound on the groups that is higher than this tells less than the names of the keys do. */
    private static final double MOST_GROUPS = 1 << 24;

    private static final String SPILLS = "; spills";
    private static final String STAYS = "; must fit the budget";

    private StateText() {}

    /** Empty if the node holds nothing. */
    static String of(Operation operation, NodePlan node) {
        return switch (operation) {
            case Operation.Select _,
                    Operation.Feed _,
                    Operation.TableRows _,
                    Operation.Limit _,
                    Operation.Union _,
                    Operation.Export _,
                    Operation.Reclock _,
                    Operation.Repeat _ -> "";
            case Operation.DecodeDatagrams decode -> of(decode.reader(), node);
            case Operation.PartialAggregate partial ->
                "a table that evicts, "
                        + (partial.maxSlots() == Integer.MAX_VALUE
                                ? "within an eighth of the budget"
                                : "of at most " + partial.maxSlots() + " groups");
            case Operation.Aggregate aggregate -> groups(aggregate.groups(), "open window") + SPILLS;
            case Operation.Sort sort ->
                (sort.wantedPerWindow() == Plan.Sort.NO_END
                                ? rows(node.schema(), "row that it holds")
                                : size(node.schema()) + " for each of the best " + sort.wantedPerWindow()
                                        + " rows of a window, and for a few batches")
                        + SPILLS;
            case Operation.CoarseSort _ -> rows(node.schema(), "row that is ahead of the clock") + SPILLS;
            case Operation.Slide slide ->
                (slide.groups() == null
                                ? rows(
                                        node.schema(),
                                        "row of the last " + slide.hop().range() + " s")
                                : groups(
                                        slide.groups(),
                                        1,
                                        "slice of the last " + slide.hop().range() + " s"))
                        + SPILLS;
            case Operation.Join join ->
                join.table() == null
                        ? "grows with the rows that wait or stay" + SPILLS
                        : rows(join.right().columns().schema(), "row of the table") + STAYS;
            case Operation.Session session -> groups(session.groups(), "") + " with an open session" + SPILLS;
            case Operation.Lag lag -> groups(lag.keys(), "open window") + STAYS;
            case Operation.Running running ->
                groups(running.groups(), "open window") + ", and those carried over" + STAYS;
            case Operation.Sample sample -> groups(sample.groups(), "open window") + ", less what is cleaned" + STAYS;
            case Operation.Updates updates ->
                stages(updates.relation()).reduce((a, b) -> a + ", and " + b).orElse("one step")
                        + STAYS
                        + (node.inputs().size() > 1 ? "; rows that wait for another window spill" : "");
            case Operation.Decode _ -> "grows with the open conversations; gives up the oldest";
            case Operation.Defragment _ -> "grows with the incomplete datagrams; gives up the oldest";
            case Operation.Apply apply ->
                apply.operator().state().isEmpty() ? "" : apply.operator().state() + STAYS;
        };
    }

    private static Stream<String> stages(StagePlan stage) {
        return switch (stage) {
            case StagePlan.Window window -> Stream.of(window(window)).filter(text -> !text.isEmpty());
            case StagePlan.Select select -> select.inputs().stream().flatMap(StateText::stages);
            case StagePlan.Join join ->
                Stream.of(stages(join.left()), stages(join.right()), Stream.of("a copy of the joined windows"))
                        .flatMap(part -> part);
            case StagePlan.Group group ->
                Stream.concat(
                        stages(group.input()),
                        Stream.of(groups(group.groups(), "")
                                + (group.leaving() == GroupStage.Leaving.ALL_AT_ONCE
                                        ? ""
                                        : ", and as much for each row of a group")));
        };
    }

    private static String window(StagePlan.Window window) {
        Schema schema = window.schema();
        LastRows.Extent extent = window.extent();
        if (window.hop() != null) {
            return rows(schema, "row of the last " + window.hop().range() + " s");
        }
        String keys = String.join(", ", schema.names().subList(0, schema.keyColumns()));
        if (extent.rows() > 0) {
            return "at most " + extent.rows() + (extent.rows() == 1 ? " row of " : " rows of ") + size(schema)
                    + (keys.isEmpty() ? "" : " for each (" + keys + ")");
        }
        return extent.untilColumn() >= 0
                ? rows(schema, "row of an open partition")
                : extent.isReplayed() ? rows(schema, "row so far") : "";
    }

    private static String groups(Operation.Groups groups, String period) {
        return groups(groups, 0, groups.windows().isEmpty() ? "" : period);
    }

    /** The windows among the keys, and those before {@code firstKey}, make the {@code period}. */
    private static String groups(Operation.Groups groups, int firstKey, String period) {
        Schema schema = groups.schema();
        List<Column> keys = IntStream.range(firstKey, schema.keyColumns())
                .filter(key -> period.isEmpty() || groups.windows().stream().noneMatch(window -> window.index() == key))
                .mapToObj(schema::column)
                .toList();
        double most = keys.stream().mapToDouble(StateText::values).reduce(1, (a, b) -> a * b);
        String size = groups.states().stream().anyMatch(state -> state.merge() == Merge.OBJECT)
                ? new Layout(schema).rowBytes() + " bytes and the accumulators"
                : size(schema);
        String each = period.isEmpty() ? "" : " in each " + period;
        return most > MOST_GROUPS
                ? size + " for each (" + keys.stream().map(Column::name).collect(joining(", ")) + ")" + each
                : (most == 1 ? "one group" : "at most " + (long) most + " groups") + " of " + size + each;
    }

    private static double values(Column key) {
        return (key.type() == Type.BOOL
                        ? 2
                        : key.type().isInteger() ? Math.pow(2, key.bits()) : Double.POSITIVE_INFINITY)
                + (key.nullable() ? 1 : 0);
    }

    private static String rows(Schema schema, String which) {
        return size(schema) + " for each " + which;
    }

    private static String size(Schema schema) {
        Layout layout = new Layout(schema);
        return layout.rowBytes() + " bytes" + (layout.hasStrings() ? " and the strings" : "");
    }
}
