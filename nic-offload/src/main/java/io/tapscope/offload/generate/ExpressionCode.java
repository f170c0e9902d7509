package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.NOT_EQUAL;
import static io.tapscope.offload.bpf.Register.R1;
import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import io.tapscope.registry.type.IpAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Evaluates expressions. A NULL is not a value here but a jump, and so is the outcome of a condition. */
final class ExpressionCode {
    private final Assembler out;
    private final Scratch scratch;
    private final FieldCode fields;
    private final FunctionCode functions;
    private final Map<Expr.Parameter, Integer> parameters = new LinkedHashMap<>();
    private int parameterBytes;

    /** A packet on which arithmetic might fail jumps {@code toHost}. */
    ExpressionCode(Assembler out, Scratch scratch, FrameCode frame, Label toHost) {
        this.out = out;
        this.scratch = scratch;
        fields = new FieldCode(out, scratch, frame);
        functions = new FunctionCode(out, scratch, toHost);
    }

    /** The offset in the map of each that was read. */
    Map<Expr.Parameter, Integer> parameters() {
        return parameters;
    }

    /** Goes on only if all are true. */
    void require(List<Expr> conditions, Label otherwise) {
        for (Expr condition : conditions) {
            test(condition, true, otherwise);
            scratch.release();
        }
    }

    /** The lanes of a value, as literals or in the scratch space. */
    List<Operand> lanes(Expr expr, Label ifNull) {
        return switch (expr) {
            case Expr.Constant constant -> constant(constant, ifNull);
            case Expr.Parameter parameter -> parameter(parameter);
            case Expr.PacketField packet -> fields.of(packet.field(), ifNull);
            case Expr.Special special ->
                special.operator() == Operator.CASE ? choice(special, ifNull) : truth(special, ifNull);
            case Expr.Call call ->
                functions.of(
                        call,
                        call.operands().stream()
                                .limit(call.function().rowArguments())
                                .map(operand -> lanes(operand, ifNull))
                                .toList());
            default -> throw new IllegalArgumentException(expr + " needs the host");
        };
    }

    /** Goes on only if the condition has the wanted value, and so is not NULL. */
    private void test(Expr condition, boolean wanted, Label otherwise) {
        if (!(condition instanceof Expr.Special(Operator operator, List<Expr> operands)) || operator == Operator.CASE) {
            out.jumpIf(lanes(condition, otherwise).getFirst(), wanted ? EQUAL : NOT_EQUAL, 0, otherwise);
            return;
        }
        Expr first = operands.getFirst();
        Label done = new Label();
        if (operator == Operator.NOT) {
            test(first, !wanted, otherwise);
        } else if (operator == Operator.IS_NULL) {
            lanes(first, wanted ? done : otherwise);
            out.jump(wanted ? otherwise : done);
        } else if (operator == (wanted ? Operator.AND : Operator.OR)) {
            operands.forEach(operand -> test(operand, wanted, otherwise));
        } else if (operator == Operator.AND || operator == Operator.OR) {
            for (Expr operand : operands) {
                Label next = new Label();
                test(operand, wanted, next);
                out.jump(done).bind(next);
            }
            out.jump(otherwise);
        } else {
            functions.jumpIf(
                    new FunctionCode.Typed(first.type(), lanes(first, otherwise)),
                    wanted ? requireNonNull(operator.negated()) : operator,
                    new FunctionCode.Typed(operands.getLast().type(), lanes(operands.getLast(), otherwise)),
                    otherwise);
        }
        out.bind(done);
    }

    private List<Operand> truth(Expr condition, Label ifNull) {
        Operand.Word value = scratch.temporary();
        Label notTrue = new Label();
        Label done = new Label();
        test(condition, true, notTrue);
        out.store(value, Operand.of(1)).jump(done).bind(notTrue);
        if (Facts.of(condition).nullable()) {
            test(condition, false, ifNull);
        }
        out.store(value, Operand.of(0)).bind(done);
        return List.of(value);
    }

    private List<Operand> choice(Expr.Special choice, Label ifNull) {
        List<Operand.Word> result =
                Stream.generate(scratch::temporary).limit(choice.type().lanes()).toList();
        List<Expr> operands = choice.operands();
        Label done = new Label();
        for (int i = 0; i < operands.size(); i += 2) {
            Label next = new Label();
            if (i + 1 < operands.size()) {
                test(operands.get(i), true, next);
            }
            List<Operand> value = lanes(operands.get(Math.min(i + 1, operands.size() - 1)), ifNull);
            for (int lane = 0; lane < result.size(); lane++) {
                out.store(result.get(lane), value.get(lane));
            }
            out.jump(done).bind(next);
        }
        out.bind(done);
        return List.copyOf(result);
    }

    private List<Operand> constant(Expr.Constant constant, Label ifNull) {
        Object value = constant.value();
        if (value == null) {
            out.jump(ifNull);
            return Collections.nCopies(constant.type().lanes(), Operand.of(0));
        }
        return value instanceof IpAddress address ? FunctionCode.lanesOf(address) : List.of(Operand.of((Long) value));
    }

    private List<Operand> parameter(Expr.Parameter parameter) {
        int lanes = parameter.type().lanes();
        if (parameters.putIfAbsent(parameter, MapLayout.PARAMETERS + parameterBytes) == null) {
            parameterBytes += lanes * Long.BYTES;
        }
        if (parameterBytes > MapLayout.PARAMETER_BYTES) {
            throw new NoRoomException("so many parameters");
        }
        out.point(R1, requireNonNull(parameters.get(parameter)));
        List<Operand> values = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
            Operand.Word value = scratch.temporary();
            out.store(value, R1.at(lane * Long.BYTES));
            values.add(value);
        }
        return values;
    }
}
