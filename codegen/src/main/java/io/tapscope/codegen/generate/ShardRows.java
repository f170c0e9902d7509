package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.share.Candidate;
import io.tapscope.codegen.share.Family;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of a family's shared table, and where each member's columns are in them. */
final class ShardRows {
    private static final State COUNT = new State(Merge.COUNT, List.of(Expr.Constant.of(1)));

    /** The words of the predicates' bits in which the family has any. */
    final List<Integer> words;

    private final List<Expr> values = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final Map<Expr, Integer> keys = new HashMap<>();
    private final Map<State, Operation.StateColumns> states = new LinkedHashMap<>();
    private final int keyColumns;

    ShardRows(Family family) {
        words = family.members().stream()
                .map(member -> member.predicate() / Long.SIZE)
                .distinct()
                .toList();
        add(new Expr.PacketField(Fields.TIME), Fields.TIME.column());
        words.forEach(_ -> add(Expr.Constant.of(0), wide("predicates")));
        for (Expr key : family.keys()) {
            keys.put(key, values.size());
            add(key, Facts.of(key).column("key", key.type(), Ordering.NONE));
        }
        keyColumns = values.size();
        add(COUNT, List.of(wide("count")));
        for (Family.Member member : family.members()) {
            Operation.Groups own = member.grouping().groups();
            for (int i = 0; i < own.states().size(); i++) {
                Operation.StateColumns state = own.states().get(i);
                add(
                        member.grouping().states().get(i),
                        own.schema().columns().subList(state.first(), state.first() + state.count()));
            }
        }
    }

    Operation.Select select() {
        return Operation.Select.of(values);
    }

    Operation.Groups groups() {
        return new Operation.Groups(new Schema(columns, keyColumns), List.copyOf(states.values()), List.of());
    }

    /** For each column of a member, the one here that has its value; -1 for its windows. */
    List<Integer> sourcesOf(Candidate.Grouping member) {
        Operation.Groups own = member.groups();
        int[] sources = new int[own.schema().size()];
        Arrays.setAll(sources, column -> keys.getOrDefault(member.values().get(column), -1));
        own.windows().forEach(window -> sources[window.index()] = -1);
        for (int i = 0; i < own.states().size(); i++) {
            int first = requireNonNull(states.get(member.states().get(i))).first();
            for (int column = 0; column < own.states().get(i).count(); column++) {
                sources[own.states().get(i).first() + column] = first + column;
            }
        }
        return Arrays.stream(sources).boxed().toList();
    }

    private void add(State state, List<Column> own) {
        if (states.putIfAbsent(state, new Operation.StateColumns(state, values.size())) == null) {
            values.addAll(state.columns());
            columns.addAll(own);
        }
    }

    private void add(Expr value, Column column) {
        values.add(value);
        columns.add(column);
    }

    private static Column wide(String name) {
        return new Column(name, Type.INT, false, Long.SIZE, Ordering.NONE);
    }
}
