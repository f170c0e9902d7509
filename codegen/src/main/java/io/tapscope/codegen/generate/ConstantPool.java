package io.tapscope.codegen.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.type.IpAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.agrona.collections.LongArrayList;

/**
 * The values that a generated class is handed instead of having them in its source: strings, parameters and patterns.
 */
final class ConstantPool {
    private final List<Expr> values = new ArrayList<>();
    private final List<Expr.Call> prepared = new ArrayList<>();
    private int lanes;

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

    /** Resolves the parameters now, so that a wrong one is refused before anything runs. */
    Function<NodeContext, Evaluation> binder(ParameterValues parameters) {
        List<Object> resolved =
                values.stream().map(value -> valueOf(value, parameters)).toList();
        prepare(parameters);
        return context -> new Evaluation(lanes(resolved, context.allocator()), prepare(parameters), context);
    }

    static long[] lanesOf(Object value) {
        if (value instanceof IpAddress address) {
            return new long[] {address.family(), address.high(), address.low()};
        }
        return new long[] {value instanceof Double real ? Double.doubleToRawLongBits(real) : (Long) value};
    }

    private long[] lanes(List<Object> resolved, Allocator allocator) {
        LongArrayList all = new LongArrayList();
        for (Object value : resolved) {
            long[] some = value instanceof String bytes
                    ? new long[] {allocator.copyOf(bytes.getBytes(ISO_8859_1)), bytes.length()}
                    : lanesOf(value);
            for (long lane : some) {
                all.addLong(lane);
            }
        }
        return all.toLongArray();
    }

    private Object[] prepare(ParameterValues parameters) {
        Object[] objects = new Object[prepared.size()];
        for (int i = 0; i < objects.length; i++) {
            Expr.Call call = prepared.get(i);
            List<Expr> fixed = call.operands()
                    .subList(call.function().rowArguments(), call.operands().size());
            try {
                objects[i] = requireNonNull(call.function().preparer())
                        .prepare(fixed.stream()
                                .map(value -> valueOf(value, parameters))
                                .toList());
            } catch (IllegalArgumentException unfit) {
                throw new QueryException("in " + ExprText.of(call) + ": " + unfit.getMessage());
            }
        }
        return objects;
    }

    private static Object valueOf(Expr value, ParameterValues parameters) {
        return value instanceof Expr.Parameter parameter
                ? parameters.valueOf(parameter)
                : requireNonNull(((Expr.Constant) value).value());
    }
}
