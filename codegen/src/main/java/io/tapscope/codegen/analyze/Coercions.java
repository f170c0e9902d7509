package io.tapscope.codegen.analyze;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The conversions that happen without being written. */
final class Coercions {
    static final int IMPOSSIBLE = 1000;

    private static final List<Type> WIDENING = List.of(Type.BOOL, Type.INT, Type.ULLONG, Type.FLOAT);

    private Coercions() {}

    /** 0 for no change, more for a larger one, and {@link #IMPOSSIBLE} if it must be written out. */
    static int cost(Expr value, Type to) {
        Type from = value.type();
        if (from == to || isNull(value)) {
            return 0;
        }
        if (from.isNumber() && to.isNumber()) {
            int steps = WIDENING.indexOf(to) - WIDENING.indexOf(from);
            return steps > 0 ? steps : IMPOSSIBLE;
        }
        if (!(value instanceof Expr.Constant)) {
            return IMPOSSIBLE;
        }
        boolean spelled = from == Type.STRING && (to == Type.IP || to == Type.MAC);
        return spelled || (from == Type.INT && to == Type.IP) ? WIDENING.size() : IMPOSSIBLE;
    }

    /** For a conversion whose {@link #cost} is not impossible. */
    static Expr convert(Expr value, Type to, Span span) {
        if (isNull(value)) {
            return new Expr.Constant(to, null);
        }
        if (value.type() == to) {
            return value;
        }
        if (value instanceof Expr.Constant constant && constant.value() instanceof String text) {
            Object parsed = DeclaredType.of(to).parse(text);
            if (parsed == null) {
                String advice = text.contains("/")
                        ? "to test for a network, use IN"
                        : "write one like " + (to == Type.IP ? "'10.0.0.1' or '2001:db8::1'" : "'00:1b:21:3c:4d:5e'");
                throw new QueryException(
                        span, "this is not " + (to == Type.IP ? "an IP" : "a hardware") + " address; " + advice);
            }
            return new Expr.Constant(to, parsed);
        }
        if (value instanceof Expr.Constant constant
                && constant.value() instanceof Long number
                && number >= 0
                && to.isNumber()) {
            return to == Type.FLOAT ? new Expr.Constant(to, (double) number) : new Expr.Constant(to, number);
        }
        return Expr.Call.of(to.toString(), value);
    }

    /** Converts all values to the one type that changes them least. */
    static List<Expr> unify(List<Expr> values, List<Syntax> syntax, String verb, Span span) {
        Type best = values.getFirst().type();
        long bestCost = Long.MAX_VALUE;
        for (Type type : values.stream()
                .filter(value -> !isNull(value))
                .map(Expr::type)
                .distinct()
                .toList()) {
            long worst =
                    values.stream().mapToInt(value -> cost(value, type)).max().orElse(0);
            if (worst < bestCost) {
                best = type;
                bestCost = worst;
            }
        }
        if (bestCost == IMPOSSIBLE) {
            String types = values.stream()
                    .filter(value -> !isNull(value))
                    .map(value -> value.type().toString())
                    .distinct()
                    .collect(joining(" with "));
            throw new QueryException(span, "cannot " + verb + " " + types + "; convert one with CAST");
        }
        List<Expr> unified = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            unified.add(convert(values.get(i), best, syntax.get(i).span()));
        }
        return unified;
    }

    static boolean isNull(Expr value) {
        return value instanceof Expr.Constant constant && constant.value() == null;
    }
}
