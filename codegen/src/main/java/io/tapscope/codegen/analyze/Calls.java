package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the overload for a call, and converts and checks its arguments. */
final class Calls {
    private Calls() {}

    static Expr resolve(Syntax.Call call, String name, List<Expr> arguments) {
        List<ScalarFunction> overloads = Functions.overloads(name);
        ScalarFunction best = null;
        int bestCost = Coercions.IMPOSSIBLE;
        for (ScalarFunction overload : overloads) {
            int cost = overload.parameters().size() == arguments.size() ? 0 : Coercions.IMPOSSIBLE;
            for (int i = 0; i < arguments.size() && cost < Coercions.IMPOSSIBLE; i++) {
                cost += Coercions.cost(arguments.get(i), overload.parameters().get(i));
            }
            if (cost < bestCost) {
                best = overload;
                bestCost = cost;
            }
        }
        if (best == null) {
            throw mismatch(call, name, arguments);
        }
        List<Expr> converted = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            converted.add(Coercions.convert(
                    arguments.get(i),
                    best.parameters().get(i),
                    call.arguments().get(i).span()));
        }
        return of(best, converted, call);
    }

    /** Checks now what would otherwise fail when the function prepares its constant arguments. */
    static Expr of(ScalarFunction function, List<Expr> arguments, Syntax.Call call) {
        ScalarFunction.Preparer preparer = function.preparer();
        for (int i = function.rowArguments(); preparer != null && i < arguments.size(); i++) {
            Span span = call.arguments()
                    .get(Math.min(i, call.arguments().size() - 1))
                    .span();
            if (!isFixed(arguments.get(i))) {
                throw new QueryException(span, "this must be a literal or a parameter, and not NULL");
            }
            try {
                if (arguments.get(i) instanceof Expr.Constant constant) {
                    preparer.prepare(List.of(requireNonNull(constant.value())));
                }
            } catch (IllegalArgumentException unfit) {
                throw new QueryException(span, String.valueOf(unfit.getMessage()));
            }
        }
        return new Expr.Call(function, arguments);
    }

    static boolean isFixed(Expr value) {
        return value instanceof Expr.Parameter || (value instanceof Expr.Constant && !Coercions.isNull(value));
    }

    static Syntax.Call requireKnown(Syntax.Call call) {
        if (!Functions.overloads(call.name()).isEmpty()) {
            return call;
        }
        List<String> known = new ArrayList<>(ExpressionAnalyzer.SHORTHANDS);
        Stream.of(AggregateFunction.values()).forEach(aggregate -> known.addAll(aggregate.names()));
        known.addAll(Functions.names());
        String remedy = Suggestions.remedy(call.name(), known, "the GSQL reference lists the functions");
        throw new QueryException(call.span(), "unknown function '" + call.name() + "'" + remedy);
    }

    private static QueryException mismatch(Syntax.Call call, String name, List<Expr> arguments) {
        String given =
                arguments.stream().map(argument -> argument.type().toString()).collect(joining(", ", "(", ")"));
        String taken = Functions.overloads(name).stream()
                .map(overload -> overload.signature().substring(overload.name().length()))
                .collect(joining(" or "));
        return new QueryException(call.span(), name + " cannot take " + given + "; it takes " + taken);
    }
}
