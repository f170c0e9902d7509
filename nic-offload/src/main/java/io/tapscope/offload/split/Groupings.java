package io.tapscope.offload.split;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the grouping that a program runs for a partial aggregation. Where it cannot compute a key or a condition, it
 * groups by the parts that it can, and the host computes the rest once for each group.
 */
final class Groupings {
    private static final State PACKETS = new State(Merge.COUNT, List.of(Expr.Constant.of(1)));
    private static final int NAME_BITS = 4;
    /** Several windows can be open at once. */
    private static final int WINDOW_BITS = 3;

    private final List<Expr> values = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final SortedMap<Integer, Merge> merges = new TreeMap<>();
    private final Map<State, List<Expr>> placed = new HashMap<>();

    private Groupings() {}

    /** Why a program cannot run this aggregation; null if it can. */
    static @Nullable String obstacle(Operation.PartialAggregate partial) {
        int keys = partial.groups().schema().keyColumns();
        List<Expr> lifted = new ArrayList<>(partial.select().conditions());
        for (List<Expr> row : partial.select().projections()) {
            lifted.addAll(row.subList(0, keys));
            for (State state : statesOf(row, partial.groups())) {
                Expr first = state.columns().getFirst();
                if (!Abilities.canMerge(state.merge(), first.type())) {
                    return switch (state.merge()) {
                        case EARLIEST, LATEST -> "first and last need the exact timestamp";
                        case OBJECT -> "a sketch or a library aggregate needs the host";
                        default -> "an aggregate of type " + first.type() + " needs the host";
                    };
                }
                Expr obstacle = Abilities.obstacle(first);
                if (obstacle != null) {
                    return ExprText.of(obstacle) + " needs the host";
                }
            }
        }
        return lifted.stream()
                .flatMap(expr -> Exprs.parts(expr).stream())
                .filter(part ->
                        part instanceof Expr.PacketField && !Abilities.canCompute(part) && !Abilities.isName(part))
                .map(field -> ExprText.of(field) + " needs the host")
                .findFirst()
                .orElse(null);
    }

    /** For an aggregation that has no {@link #obstacle}. */
    static Grouping of(Operation.PartialAggregate partial) {
        Groupings table = new Groupings();
        int keys = partial.groups().schema().keyColumns();
        List<Expr> conditions = new ArrayList<>(partial.select().conditions().stream()
                .filter(condition -> !Abilities.canCompute(condition))
                .map(table::lift)
                .toList());
        List<List<Expr>> rows = partial.select().projections().stream()
                .<List<Expr>>map(row -> new ArrayList<>(
                        row.subList(0, keys).stream().map(table::lift).toList()))
                .toList();
        int keyColumns = table.columns.size();
        List<List<State>> states = partial.select().projections().stream()
                .map(row -> statesOf(row, partial.groups()))
                .toList();
        states.stream()
                .flatMap(List::stream)
                .filter(state -> !state.equals(PACKETS))
                .forEach(table::place);
        // A packet that goes to the host after all can leave a group that is empty.
        conditions.addFirst(
                Expr.Special.of(Operator.GREATER, table.place(PACKETS).getFirst(), Expr.Constant.of(0)));
        for (int i = 0; i < rows.size(); i++) {
            for (State state : states.get(i)) {
                rows.get(i).addAll(table.place(state));
            }
        }
        return table.finish(keyColumns, new Operation.Select(conditions, rows), partial.maxSlots());
    }

    /** Counts bytes and packets by second and interface. */
    static Grouping ofTraffic() {
        Groupings table = new Groupings();
        table.lift(new Expr.PacketField(Fields.TIME));
        table.lift(new Expr.PacketField(Fields.named("iface")));
        table.place(new State(Merge.NARROW_SUM, List.of(new Expr.PacketField(Fields.named("len")))));
        table.place(PACKETS);
        return table.finish(2, Operation.Select.where(List.of()), Integer.MAX_VALUE);
    }

    private static List<State> statesOf(List<Expr> row, Operation.Groups groups) {
        return groups.states().stream()
                .map(state -> new State(state.merge(), row.subList(state.first(), state.first() + state.count())))
                .toList();
    }

    /** The same value, computed from keys. */
    private Expr lift(Expr expr) {
        if (Exprs.parts(expr).stream().noneMatch(Expr.PacketField.class::isInstance)) {
            return expr;
        }
        if (!Abilities.canCompute(expr) && !Abilities.isName(expr)) {
            return Exprs.withOperands(
                    expr, expr.operands().stream().map(this::lift).toList());
        }
        return values.contains(expr) ? column(values.indexOf(expr)) : add(expr, Facts.of(expr));
    }

    private List<Expr> place(State state) {
        if (state.columns().getFirst() instanceof Expr.Constant constant
                && (constant.value() == null
                        || (state.merge() == Merge.COUNT && constant.value().equals(0L)))) {
            return state.columns();
        }
        return placed.computeIfAbsent(state, _ -> {
            merges.put(columns.size(), state.merge());
            return state.columns().stream()
                    .map(value -> add(value, new Facts(Facts.of(value).nullable(), Long.MIN_VALUE, Long.MAX_VALUE)))
                    .toList();
        });
    }

    private Expr add(Expr value, Facts facts) {
        Column column = facts.column(ExprText.of(value), value.type(), Ordering.NONE);
        values.add(value);
        columns.add(
                merges.isEmpty()
                        ? column
                        : new Column(column.name(), column.type(), column.nullable(), Long.SIZE, Ordering.NONE));
        return column(columns.size() - 1);
    }

    private Expr column(int index) {
        return new Expr.Input(index, columns.get(index), null, false);
    }

    private Grouping finish(int keyColumns, Operation.Select rest, int maxSlots) {
        int bits = WINDOW_BITS;
        for (int i = 0; i < keyColumns; i++) {
            Column key = columns.get(i);
            bits += Orderings.bound(values.get(i)) != null
                    ? 0
                    : Abilities.isName(values.get(i)) ? NAME_BITS : key.bits() + (key.nullable() ? 1 : 0);
        }
        return new Grouping(
                new Schema(columns, keyColumns),
                List.copyOf(values),
                merges,
                rest,
                Math.min(maxSlots, 1 << Math.min(bits, Integer.SIZE - 2)));
    }
}
