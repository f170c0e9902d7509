package io.tapscope.codegen.generate;

import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Writes the members of a {@link Grouper}: the hash and equality of a row's key, and the merge of each of its states.
 */
final class GrouperSource {
    private final Code out;
    private final Layout layout;
    private final List<Slot> keyStrings = new ArrayList<>();

    /** The key's words, without those that point at strings. */
    private final List<Integer> keyWords = new ArrayList<>();

    GrouperSource(Code out, Schema schema) {
        this.out = out;
        layout = new Layout(schema);
        for (int offset = 0; offset < layout.keyBytes(); offset += Long.BYTES) {
            keyWords.add(offset);
        }
        for (int column = 0; column < schema.keyColumns(); column++) {
            if (schema.column(column).type() == Type.STRING) {
                keyStrings.add(layout.slot(column));
                keyWords.remove(Integer.valueOf(layout.slot(column).lane(0).offset()));
            }
        }
    }

    void write(List<Operation.StateColumns> states) {
        hash();
        out.open("public int merge(long row, int count, long[] groups, int[] misses, StringArena strings)");
        out.line("int missed = 0;");
        out.open("for (int i = 0; i < count; i++, row += " + layout.rowBytes() + "L)");
        out.line("long group = groups[i];");
        out.open("if (" + keysDiffer() + ")");
        out.line("misses[missed++] = i;");
        out.otherwise();
        states.forEach(state -> out.line("merge" + state.first() + "(group, row, strings);"));
        out.close();
        out.close();
        out.line("return missed;");
        out.close();
        out.open("public boolean sameKey(long group, long row)");
        out.line("return !(" + keysDiffer() + ");");
        out.close();
        out.open("public void combine(long group, long row, StringArena strings)");
        states.forEach(state -> out.line("merge" + state.first() + "(group, row, strings);"));
        out.close();
        states.forEach(this::state);
    }

    private void hash() {
        out.open("public void hash(long row, int count, long seed, long[] hashes)");
        out.open("for (int i = 0; i < count; i++, row += " + layout.rowBytes() + "L)");
        out.line("long hash = seed;");
        for (int i = 0; i < keyWords.size(); i += 2) {
            String second = i + 1 < keyWords.size() ? RowCode.word("row", keyWords.get(i + 1)) : "0L";
            out.line("hash = Hashing.words(hash, seed, " + RowCode.word("row", keyWords.get(i)) + ", " + second + ");");
        }
        keyStrings.forEach(slot -> out.line("hash = Hashing.string(hash, seed, " + string("row", slot) + ");"));
        out.line("hashes[i] = Hashing.finish(hash);");
        out.close();
        out.close();
    }

    private String keysDiffer() {
        StringJoiner tests = new StringJoiner(" || ").add("group == 0L");
        keyWords.forEach(offset -> tests.add(RowCode.word("row", offset) + " != " + RowCode.word("group", offset)));
        keyStrings.forEach(
                slot -> tests.add("Memory.compare(" + string("row", slot) + ", " + string("group", slot) + ") != 0"));
        return tests.toString();
    }

    private void state(Operation.StateColumns state) {
        out.openMethod("private static void merge" + state.first() + "(long group, long row, StringArena strings)");
        List<Slot> slots = IntStream.range(state.first(), state.first() + state.count())
                .mapToObj(layout::slot)
                .toList();
        List<Value> held =
                slots.stream().map(slot -> RowCode.load(out, "group", slot)).toList();
        List<Value> added =
                slots.stream().map(slot -> RowCode.load(out, "row", slot)).toList();
        if (added.getFirst().nullable()) {
            out.line("if (" + added.getFirst().present() + " == 0L) return;");
        }
        String empty = held.getFirst().nullable() ? held.getFirst().present() + " == 0L || " : "";
        switch (state.merge()) {
            case MIN ->
                replaceIf(
                        empty + Comparisons.of(Operator.LESS, added.getFirst(), held.getFirst()) + " != 0L",
                        slots,
                        added);
            case MAX ->
                replaceIf(
                        empty + Comparisons.of(Operator.LESS, held.getFirst(), added.getFirst()) + " != 0L",
                        slots,
                        added);
            case EARLIEST -> replaceIf(empty + comesBefore(added, held, 1), slots, added);
            case LATEST -> replaceIf(empty + comesBefore(held, added, 1), slots, added);
            default -> store(slots, folded(state.merge(), held, added));
        }
        out.close();
    }

    /** The lanes of a NULL are zero, which is the right start for all of these but AND. */
    private List<Value> folded(Merge merge, List<Value> held, List<Value> added) {
        String a = held.getFirst().lane();
        String b = added.getFirst().lane();
        List<String> results = switch (merge) {
            case NARROW_SUM -> List.of("Arithmetic.addSticky(" + a + ", " + b + ")");
            case WIDE_SUM ->
                List.of(
                        a + " + " + b,
                        held.getLast().lane() + " + " + added.getLast().lane() + " + Arithmetic.carry(" + a + ", " + b
                                + ")");
            case AND -> List.of(held.getFirst().present() + " != 0L ? " + a + " & " + b + " : " + b);
            case OR -> List.of(a + " | " + b);
            case XOR -> List.of(a + " ^ " + b);
            default -> List.of(a + " + " + b);
        };
        List<Value> values = new ArrayList<>();
        for (String result : results) {
            Type type = held.get(values.size()).type();
            values.add(Value.of(type, Value.ALWAYS, out.declare(Value.javaType(type), result)));
        }
        return values;
    }

    private void replaceIf(String condition, List<Slot> slots, List<Value> added) {
        out.open("if (" + condition + ")");
        List<Value> values = new ArrayList<>();
        for (Value value : added) {
            List<String> lanes = value.type() == Type.STRING
                    ? List.of(
                            out.declare("long", "strings.copyOf(" + value.arguments() + ")"),
                            value.lanes().getLast())
                    : value.lanes();
            values.add(new Value(value.type(), Value.ALWAYS, lanes));
        }
        store(slots, values);
        out.close();
    }

    private void store(List<Slot> slots, List<Value> values) {
        RowCode.store(out, "group", slots, values, _ -> true);
    }

    private static String comesBefore(List<Value> left, List<Value> right, int column) {
        String a = left.get(column).lane();
        String b = right.get(column).lane();
        String later = column + 1 == left.size()
                ? ""
                : " || (" + a + " == " + b + " && (" + comesBefore(left, right, column + 1) + "))";
        return a + " < " + b + later;
    }

    private static String string(String row, Slot slot) {
        return RowCode.lane(row, slot.lane(0)) + ", " + RowCode.lane(row, slot.lane(1));
    }
}
