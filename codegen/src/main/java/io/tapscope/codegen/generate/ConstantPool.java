package io.tapscope.codegen.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.IpAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.agrona.collections.LongArrayList;

/**
 * The values that a generated class is handed instead of having them in its source: strings, parameters and patterns.
 */
final class ConstantPool {
    /** Each takes a variable, of which a method has only so many. */
    private static final int MOST_LITERALS = 64;

    private final boolean takesLiterals;
    private final List<Expr> values = new ArrayList<>();
    private final List<Expr.Call> prepared = new ArrayList<>();
    private int lanes;

    ConstantPool(boolean takesLiterals) {
        this.takesLiterals = takesLiterals;
    }

    /** Whether the next number or address goes here, and not into the source. */
    boolean takesLiteral() {
        return takesLiterals && values.size() < MOST_LITERALS;
    }

    /** Returns the index of the value's first lane in {@link Evaluation#constants}. */
    int add(Expr value) {
        values.add(value);
        lanes += value.type().lanes();
        return lanes - value.type().lanes();
    }

    /** Returns the index of the call's prepared argument in {@link Evaluation#prepared}. */
    int addPrepared(Expr.Call call) {
        prepared.add(call);
        return prepared.size() - 1;
    }

    /** The keys of the parameters that it holds. */
    Set<String> parameters() {
        Set<String> keys = new HashSet<>();
        for (Expr value : Stream.concat(
                        values.stream(), prepared.stream().flatMap(call -> fixedArguments(call).stream()))
                .toList()) {
            if (value instanceof Expr.Parameter parameter) {
                keys.add(parameter.key());
            }
        }
        return keys;
    }

    /** Throws now what {@link #bind} would throw. */
    void check(Parameters parameters) {
        values.forEach(value -> ParameterValues.valueOf(value, parameters));
        prepare(parameters);
    }

    Evaluation bind(Parameters parameters, NodeContext context) {
        StringArena strings = new StringArena(context.allocator());
        LongArrayList all = new LongArrayList();
        for (Expr constant : values) {
            Object value = ParameterValues.valueOf(constant, parameters);
            for (long lane : value instanceof String bytes ? lanesOf(bytes, strings) : lanesOf(value)) {
                all.addLong(lane);
            }
        }
        return new Evaluation(all.toLongArray(), strings, prepare(parameters), context);
    }

    static long[] lanesOf(Object value) {
        if (value instanceof IpAddress address) {
            return new long[] {address.family(), address.high(), address.low()};
        }
        return new long[] {value instanceof Double real ? Double.doubleToRawLongBits(real) : (Long) value};
    }

    private static long[] lanesOf(String bytes, StringArena strings) {
        long address = strings.reserve(bytes.length());
        Memory.write(bytes.getBytes(ISO_8859_1), bytes.length(), address);
        return new long[] {address, bytes.length()};
    }

    private static List<Expr> fixedArguments(Expr.Call call) {
        return call.operands()
                .subList(call.function().rowArguments(), call.operands().size());
    }

    private Object[] prepare(Parameters parameters) {
        Object[] objects = new Object[prepared.size()];
        for (int i = 0; i < objects.length; i++) {
            Expr.Call call = prepared.get(i);
            try {
                objects[i] = requireNonNull(call.function().preparer())
                        .prepare(fixedArguments(call).stream()
                                .map(value -> ParameterValues.valueOf(value, parameters))
                                .toList());
            } catch (IllegalArgumentException unfit) {
                throw new QueryException("in " + ExprText.of(call) + ": " + unfit.getMessage());
            }
        }
        return objects;
    }
}
