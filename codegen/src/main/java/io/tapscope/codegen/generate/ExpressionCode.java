package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Field;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the statements that evaluate expressions for row {@code i} of batch {@code in}. What does not change from row
 * to row goes before the loop, and equal parts are evaluated once.
 */
final class ExpressionCode {
    /** Further constants are read where they are used, since each variable slows the compiling of every branch. */
    private static final int MOST_HOISTED_LANES = 192;

    private final Code before;
    private final Code body;
    private final @Nullable Layout input;
    private final ConstantPool pool;
    private final Map<Expr, Value> invariants = new HashMap<>();

    private final Map<Field, List<String>> columns = new HashMap<>();

    /** One map for each open block, since a variable ends with its block. */
    private final Deque<Map<Expr, Value>> known = new ArrayDeque<>();

    /** With no {@code input} layout it reads packets; otherwise the tuple at {@code row}. */
    ExpressionCode(Code before, Code body, @Nullable Layout input, ConstantPool pool) {
        this.before = before;
        this.body = body;
        this.input = input;
        this.pool = pool;
        known.push(invariants);
        known.push(new HashMap<>());
    }

    Value of(Expr expr) {
        for (Map<Expr, Value> block : known) {
            Value value = block.get(expr);
            if (value != null) {
                return value;
            }
        }
        Value value = switch (expr) {
            case Expr.Constant constant -> constant(constant);
            case Expr.Parameter parameter -> pooled(parameter);
            case Expr.Input column ->
                RowCode.load(body, "row", requireNonNull(input).slot(column.index()));
            case Expr.PacketField packet -> field(packet.field());
            case Expr.Stored stored -> stored(stored);
            case Expr.RowNumber _ -> Value.of(Type.INT, Value.ALWAYS, body.declare("long", "e.rowsBefore + i"));
            case Expr.Call call -> call(call);
            case Expr.Special special -> special(special);
        };
        known.element().put(expr, value);
        return value;
    }

    private Value constant(Expr.Constant constant) {
        Object value = constant.value();
        if (value == null) {
            return Value.nothing(constant.type());
        }
        if (constant.type() == Type.STRING || pool.takesLiteral()) {
            return pooled(constant);
        }
        List<String> lanes = new ArrayList<>();
        for (long lane : ConstantPool.lanesOf(value)) {
            String literal = lane >= 0 && lane < Integer.MAX_VALUE ? lane + "L" : RowCode.hex(lane);
            lanes.add(Value.fromStored(constant.type(), literal));
        }
        return new Value(constant.type(), Value.ALWAYS, lanes);
    }

    private Value stored(Expr.Stored stored) {
        Value address = of(stored.address());
        String row = address.nullable()
                ? body.declare("long", address.present() + " != 0L ? " + address.lane() + " : Evaluation.ROW_OF_NULLS")
                : address.lane();
        return RowCode.load(body, row, stored.slot());
    }

    private Value pooled(Expr expr) {
        Type type = expr.type();
        int first = pool.add(expr);
        List<String> lanes = new ArrayList<>();
        for (int lane = 0; lane < type.lanes(); lane++) {
            String read = Value.fromStored(type, "e.constants[" + (first + lane) + "]");
            lanes.add(first < MOST_HOISTED_LANES ? before.declare(Value.javaType(type), read) : read);
        }
        Value value = new Value(type, Value.ALWAYS, lanes);
        invariants.put(expr, value);
        return value;
    }

    private Value field(Field field) {
        Type type = field.column().type();
        List<String> lanes = new ArrayList<>();
        for (String column : columns.computeIfAbsent(field, this::column)) {
            lanes.add(body.declare("long", column + "[i]"));
        }
        String test = type == Type.IP ? RowCode.isAddress(lanes.getFirst()) : "~" + lanes.getLast() + " >>> 63";
        return new Value(
                type, field.column().nullable() ? body.declare("long", test) : Value.ALWAYS, lanes, type == Type.IP);
    }

    private List<String> column(Field field) {
        before.line("// " + field.name());
        String column = before.declare("long[][]", "in.column(" + field.id() + ", selection, count)");
        List<String> lanes = new ArrayList<>();
        for (int lane = 0; lane < field.column().type().lanes(); lane++) {
            lanes.add(before.declare("long[]", column + "[" + lane + "]"));
        }
        return lanes;
    }

    private Value call(Expr.Call call) {
        ScalarFunction function = call.function();
        List<Value> arguments = all(call.operands().subList(0, function.rowArguments()));
        String present = Value.allOf(arguments.stream().map(Value::present).toList());
        boolean unchecked = Facts.cannotFail(call);
        String java = unchecked ? "$0 " + function.name() + " $1" : function.java();
        for (int i = arguments.size() - 1; i >= 0; i--) {
            java = java.replace("$" + i, arguments.get(i).arguments());
        }
        ScalarFunction.Preparer preparer = function.preparer();
        if (preparer != null) {
            String type = preparer.type().getCanonicalName();
            java = java.replace(
                    "$P", before.declare(type, "(" + type + ") e.prepared[" + pool.addPrepared(call) + "]"));
        }
        Type type = call.type();
        if (unchecked || function.form() == ScalarFunction.Form.PLAIN) {
            // The lanes of a NULL can be computed with, unless they would be followed as an address or divided by.
            boolean harmless = function.cost() < 50
                    && !function.parameters().contains(Type.STRING)
                    && !(unchecked && arguments.getLast().nullable());
            String guarded = harmless || present.equals(Value.ALWAYS)
                    ? java
                    : present + " != 0L ? (" + java + ") : "
                            + Value.nothing(type).lane();
            return Value.of(type, present, body.declare(Value.javaType(type), guarded));
        }
        String done = body.declare("long", Value.truthOf(Value.guarded(present, java)));
        List<String> lanes = new ArrayList<>();
        for (int lane = 0; lane < type.lanes(); lane++) {
            lanes.add(body.declare(Value.javaType(type), Value.fromStored(type, "e.lane" + lane)));
        }
        return new Value(type, function.canGiveNull() ? done : present, lanes);
    }

    private Value special(Expr.Special special) {
        Expr first = special.operands().getFirst();
        return switch (special.operator()) {
            case AND, OR -> logical(special);
            case NOT ->
                Value.of(
                        Type.BOOL,
                        of(first).present(),
                        body.declare("long", Value.not(of(first).lane())));
            case IS_NULL ->
                Value.of(
                        Type.BOOL,
                        Value.ALWAYS,
                        body.declare("long", Value.not(of(first).present())));
            case CASE -> choice(special);
            case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST ->
                comparison(special.operator(), of(first), of(special.operands().getLast()));
        };
    }

    private Value comparison(Operator operator, Value left, Value right) {
        String present = Value.allOf(List.of(left.present(), right.present()));
        String test = Comparisons.of(operator, left, right);
        boolean guarded = left.type() == Type.STRING && !present.equals(Value.ALWAYS);
        return Value.of(
                Type.BOOL, present, body.declare("long", guarded ? present + " != 0L ? " + test + " : 0L" : test));
    }

    /** An OR is decided by one true operand, an AND by one false one, and otherwise a NULL makes either NULL. */
    private Value logical(Expr.Special special) {
        boolean isOr = special.operator() == Operator.OR;
        boolean nullable = Facts.of(special).nullable();
        String decided = body.declare("long", "0L");
        String allPresent = nullable ? body.declare("long", "1L") : Value.ALWAYS;
        for (Expr operand : special.operands()) {
            boolean skippable = !Exprs.isTrivial(operand);
            if (skippable) {
                open("if (" + decided + " == 0L)");
            }
            Value value = of(operand);
            body.line(decided + " = " + decided + " | " + (isOr ? value.isTrue() : value.isFalse()) + ";");
            if (nullable && value.nullable()) {
                body.line(allPresent + " = " + allPresent + " & " + value.present() + ";");
            }
            if (skippable) {
                close();
            }
        }
        String present = nullable ? body.declare("long", decided + " | " + allPresent) : Value.ALWAYS;
        return Value.of(Type.BOOL, present, isOr ? decided : body.declare("long", Value.not(decided)));
    }

    private Value choice(Expr.Special special) {
        List<Expr> operands = special.operands();
        Type type = special.type();
        List<String> lanes = Value.nothing(type).lanes().stream()
                .map(zero -> body.declare(Value.javaType(type), zero))
                .toList();
        Value result = new Value(type, Facts.of(special).nullable() ? body.declare("long", "0L") : Value.ALWAYS, lanes);
        String pending = body.declare("boolean", "true");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            open("if (" + pending + ")");
            open("if (" + of(operands.get(i)).isTrue() + " != 0L)");
            assign(result, of(operands.get(i + 1)));
            body.line(pending + " = false;");
            close();
            close();
        }
        open("if (" + pending + ")");
        assign(result, of(operands.getLast()));
        close();
        return result;
    }

    private void assign(Value variables, Value value) {
        for (int lane = 0; lane < variables.lanes().size(); lane++) {
            body.line(variables.lanes().get(lane) + " = " + value.lanes().get(lane) + ";");
        }
        if (variables.nullable()) {
            body.line(variables.present() + " = " + value.present() + ";");
        }
    }

    List<Value> all(List<Expr> exprs) {
        List<Value> values = new ArrayList<>();
        for (Expr expr : exprs) {
            values.add(of(expr));
        }
        return values;
    }

    private void open(String head) {
        body.open(head);
        known.push(new HashMap<>());
    }

    private void close() {
        known.pop();
        body.close();
    }
}
