package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.ABOVE;
import static io.tapscope.offload.bpf.Opcodes.ABOVE_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.ADD;
import static io.tapscope.offload.bpf.Opcodes.AND;
import static io.tapscope.offload.bpf.Opcodes.BELOW;
import static io.tapscope.offload.bpf.Opcodes.BELOW_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.DIVIDE;
import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.GREATER;
import static io.tapscope.offload.bpf.Opcodes.GREATER_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.LESS;
import static io.tapscope.offload.bpf.Opcodes.LESS_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.MULTIPLY;
import static io.tapscope.offload.bpf.Opcodes.NOT_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.OR;
import static io.tapscope.offload.bpf.Opcodes.REMAINDER;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_LEFT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT_SIGNED;
import static io.tapscope.offload.bpf.Opcodes.SUBTRACT;
import static io.tapscope.offload.bpf.Opcodes.XOR;
import static io.tapscope.offload.bpf.Register.R1;
import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.function.Addresses;
import io.tapscope.codegen.function.ValueSet;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Applies functions and comparisons to values that are not NULL. A packet whose operands are not surely harmless goes
 * to the host, which alone knows the rules for overflow, signs and division by zero, and counts them.
 */
final class FunctionCode {
    private static final Map<String, Integer> OPERATIONS = Map.of(
            "+",
            ADD,
            "-",
            SUBTRACT,
            "*",
            MULTIPLY,
            "/",
            DIVIDE,
            "%",
            REMAINDER,
            "&",
            AND,
            "|",
            OR,
            "^",
            XOR,
            "<<",
            SHIFT_LEFT,
            ">>",
            SHIFT_RIGHT_SIGNED);

    private final Assembler out;
    private final Scratch scratch;
    private final Label toHost;

    record Typed(Type type, List<Operand> lanes) {}

    FunctionCode(Assembler out, Scratch scratch, Label toHost) {
        this.out = out;
        this.scratch = scratch;
        this.toHost = toHost;
    }

    static List<Operand> lanesOf(IpAddress address) {
        return List.of(Operand.of(address.family()), Operand.of(address.high()), Operand.of(address.low()));
    }

    List<Operand> of(Expr.Call call, List<List<Operand>> arguments) {
        List<Operand> first = arguments.getFirst();
        return switch (call.function().name()) {
            case "non_temporal" -> first;
            case "prefix" -> prefix(first, call.operands());
            case "family" -> List.of(either(first.getFirst(), IpAddress.V4, 4, 6));
            case "IN" -> List.of(isAmong(first, call));
            default ->
                List.of(
                        arguments.size() == 1
                                ? unary(call, first.getFirst())
                                : binary(
                                        call,
                                        first.getFirst(),
                                        arguments.getLast().getFirst()));
        };
    }

    /** The types are equal, or int and ullong. */
    void jumpIf(Typed left, Operator operator, Typed right, Label to) {
        if (left.type != right.type) {
            limit(left.lanes.getFirst(), Long.SIZE - 1);
            limit(right.lanes.getFirst(), Long.SIZE - 1);
        }
        Label undecided = new Label();
        Label differs = switch (operator) {
            case EQUAL -> undecided;
            case NOT_EQUAL -> to;
            default -> null;
        };
        boolean less = operator == Operator.LESS || operator == Operator.AT_MOST;
        for (int i = 0; i < left.lanes.size() - 1; i++) {
            if (differs == null) {
                out.jumpIf(left.lanes.get(i), less ? BELOW : ABOVE, right.lanes.get(i), to);
            }
            out.jumpIf(left.lanes.get(i), NOT_EQUAL, right.lanes.get(i), differs == null ? undecided : differs);
        }
        out.jumpIf(left.lanes.getLast(), test(operator, left.type), right.lanes.getLast(), to)
                .bind(undecided);
    }

    static int test(Operator comparison, Type type) {
        boolean signed = type == Type.INT;
        return switch (comparison) {
            case EQUAL -> EQUAL;
            case NOT_EQUAL -> NOT_EQUAL;
            case LESS -> signed ? LESS : BELOW;
            case AT_MOST -> signed ? LESS_OR_EQUAL : BELOW_OR_EQUAL;
            case GREATER -> signed ? GREATER : ABOVE;
            case AT_LEAST -> signed ? GREATER_OR_EQUAL : ABOVE_OR_EQUAL;
            default -> throw new IllegalArgumentException(comparison + " is no comparison");
        };
    }

    private Operand unary(Expr.Call call, Operand value) {
        Type given = call.operands().getFirst().type();
        if (call.function().canGiveNull()) {
            limit(value, Long.SIZE - 1);
        }
        return switch (call.function().name()) {
            case "-" -> compute(Operand.of(0), SUBTRACT, value);
            case "~" -> compute(value, XOR, Operand.of(-1));
            case "!" -> either(value, 0, 1, 0);
            case "bool" -> given == Type.BOOL ? value : either(value, 0, 0, 1);
            case "High half" ->
                given == Type.ULLONG ? Operand.of(0) : compute(value, SHIFT_RIGHT_SIGNED, Operand.of(63));
            default -> value;
        };
    }

    private Operand binary(Expr.Call call, Operand left, Operand right) {
        int operation = requireNonNull(OPERATIONS.get(call.function().name()));
        boolean divides = operation == DIVIDE || operation == REMAINDER;
        boolean safe = Facts.cannotFail(call)
                && (!divides || Facts.of(call.operands().getFirst()).lowest() >= 0);
        if (!safe && call.function().canGiveNull()) {
            // Neither operand is negative then, and the result has at most 63 bits.
            limit(
                    left,
                    divides || operation == SHIFT_RIGHT_SIGNED
                            ? 63
                            : operation == ADD || operation == SUBTRACT ? 62 : 32);
            limit(
                    right,
                    switch (operation) {
                        case SHIFT_LEFT -> 5;
                        case SHIFT_RIGHT_SIGNED -> 6;
                        case MULTIPLY -> 31;
                        default -> 62;
                    });
            if (divides) {
                out.jumpIf(right, EQUAL, 0, toHost);
            } else if (operation == SUBTRACT && call.type() == Type.ULLONG) {
                out.jumpIf(left, BELOW, right, toHost);
            }
        }
        return compute(left, operation, right);
    }

    private List<Operand> prefix(List<Operand> address, List<Expr> operands) {
        long v4 = Addresses.leadingBits(32 + Math.clamp(number(operands.get(1)), 0, 32));
        long v6Bits = Math.clamp(number(operands.getLast()), 0, 128);
        Operand lowMask = either(address.getFirst(), IpAddress.V4, v4, Addresses.leadingBits(v6Bits - Long.SIZE));
        return List.of(
                address.getFirst(),
                compute(address.get(1), AND, Operand.of(Addresses.leadingBits(v6Bits))),
                compute(address.getLast(), AND, lowMask));
    }

    /** The ranges are sorted, and a number is the last lane of one. */
    private Operand isAmong(List<Operand> lanes, Expr.Call call) {
        List<Object> items = call.operands().stream()
                .skip(1)
                .map(item -> requireNonNull(((Expr.Constant) item).value()))
                .toList();
        Typed value = new Typed(Type.IP, lanes);
        Function<IpAddress, Typed> bound =
                limit -> new Typed(Type.IP, lanesOf(limit).subList(3 - lanes.size(), 3));
        Operand.Word result = scratch.temporary();
        Label found = new Label();
        Label missing = new Label();
        out.store(result, Operand.of(1));
        for (ValueSet.Range range :
                ((ValueSet) requireNonNull(call.function().preparer()).prepare(items)).ranges()) {
            jumpIf(value, Operator.LESS, bound.apply(range.first()), missing);
            jumpIf(value, Operator.AT_MOST, bound.apply(range.last()), found);
        }
        out.bind(missing).store(result, Operand.of(0)).bind(found);
        return result;
    }

    private Operand either(Operand value, long special, long ifEqual, long otherwise) {
        Operand.Word result = scratch.temporary();
        Label done = new Label();
        out.store(result, Operand.of(ifEqual)).jumpIf(value, EQUAL, special, done);
        out.store(result, Operand.of(otherwise)).bind(done);
        return result;
    }

    private Operand compute(Operand left, int operation, Operand right) {
        Operand.Word result = scratch.temporary();
        out.move(R1, left).apply(operation, R1, right).store(result, R1);
        return result;
    }

    private void limit(Operand value, int bits) {
        out.jumpIf(value, ABOVE, -1L >>> (Long.SIZE - bits), toHost);
    }

    private static long number(Expr constant) {
        return (Long) requireNonNull(((Expr.Constant) constant).value());
    }
}
