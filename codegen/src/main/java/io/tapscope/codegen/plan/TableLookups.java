package io.tapscope.codegen.plan;

import io.tapscope.codegen.table.Table;
import io.tapscope.highlevel.join.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a join with a table as a function of each row where it can, so that it runs wherever that row is. */
public final class TableLookups {
    private TableLookups() {}

    /** A table's rows that meet the conditions, as these values. Both are in terms of the table's own columns. */
    public record Selected(Table table, List<Expr> conditions, List<Expr> values) {
        /** For a plan that {@link Lineage#isSelectionOfTable is one}. */
        public static Selected of(Plan plan) {
            if (plan instanceof Plan.TableRows rows) {
                return new Selected(rows.table(), List.of(), List.copyOf(rows.outputs()));
            }
            Selected input = of(plan.inputs().getFirst());
            return switch (plan) {
                case Plan.Filter filter ->
                    new Selected(
                            input.table,
                            Exprs.concat(input.conditions, Exprs.substitute(filter.conditions(), input.values)),
                            input.values);
                case Plan.Project project ->
                    new Selected(input.table, input.conditions, Exprs.substitute(project.values(), input.values));
                default -> input;
            };
        }
    }

    /** Null unless the right side is a table in which one search settles each row. */
    static @Nullable Plan of(JoinKind kind, Plan left, Plan right, List<Expr> conditions) {
        if (!Lineage.isSelectionOfTable(right)) {
            return null;
        }
        Selected selected = Selected.of(right);
        Map<Integer, Expr> probes = new TreeMap<>();
        for (JoinTerms.Pair key :
                JoinTerms.of(conditions, left.outputs().size()).keys()) {
            if (Exprs.substitute(key.right(), selected.values) instanceof Expr.Input column) {
                probes.putIfAbsent(column.index(), key.left());
            }
        }
        List<Integer> columns = List.copyOf(probes.keySet());
        boolean anyWillDo =
                !kind.givesRightColumns() && selected.conditions.isEmpty() && conditions.size() == columns.size();
        if (columns.isEmpty() || !(anyWillDo || selected.table.isUniqueIn(columns))) {
            return null;
        }
        Expr found = new Expr.Call(selected.table.lookup(columns, !anyWillDo), List.copyOf(probes.values()));
        List<Expr> stored = Expr.Stored.columnsAt(found, selected.table.schema());
        List<Expr> values = Exprs.substitute(selected.values, stored);
        List<Expr> tests = new ArrayList<>(List.of(Exprs.isNotNull(found)));
        tests.addAll(Exprs.substitute(selected.conditions, stored));
        if (conditions.size() > columns.size()) {
            tests.addAll(Exprs.substitute(conditions, Exprs.<Expr>concat(left.outputs(), values)));
        }
        Expr matches = Exprs.allOf(tests);
        List<String> names = Exprs.concat(left.outputs(), right.outputs()).stream()
                .map(Expr.Input::name)
                .toList();
        return switch (kind) {
            case SEMI -> Plan.Filter.of(left, tests);
            case ANTI ->
                Plan.Filter.of(
                        left, List.of(Expr.Special.of(Operator.IS_NULL, Exprs.when(matches, Expr.Constant.TRUE))));
            case INNER ->
                Plan.Project.of(Plan.Filter.of(left, tests), names, Exprs.<Expr>concat(left.outputs(), values));
            default ->
                Plan.Project.of(
                        left,
                        names,
                        Exprs.<Expr>concat(
                                left.outputs(),
                                values.stream()
                                        .map(value -> tests.size() == 1 && value instanceof Expr.Stored
                                                ? value
                                                : Exprs.when(matches, value))
                                        .toList()));
        };
    }
}
