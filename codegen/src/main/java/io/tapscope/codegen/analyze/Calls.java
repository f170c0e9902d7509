package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.highlevel.synopsis.Synopses;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Chooses the overload for a call, and converts and checks its arguments. */
final class Calls {
    private Calls() {}

    static Expr resolve(Syntax.Call call, String name, List<ScalarFunction> overloads, List<Expr> arguments) {
        ScalarFunction best = choose(call, name, overloads, ScalarFunction::parameters, arguments);
        return of(best, convert(call, best.parameters(), arguments), call);
    }

    /** The overload that changes the arguments least. */
    static <T> T choose(
            Syntax.Call call,
            String name,
            List<T> overloads,
            Function<T, List<Type>> parameters,
            List<Expr> arguments) {
        T best = null;
        int bestCost = Coercions.IMPOSSIBLE;
        for (T overload : overloads) {
            List<Type> types = parameters.apply(overload);
            int cost = types.size() == arguments.size() ? 0 : Coercions.IMPOSSIBLE;
            for (int i = 0; i < arguments.size() && cost < Coercions.IMPOSSIBLE; i++) {
                cost += Coercions.cost(arguments.get(i), types.get(i));
            }
            if (cost < bestCost) {
                best = overload;
                bestCost = cost;
            }
        }
        if (best == null) {
            String usage = Synopses.USAGES.get(name);
            String taken = usage != null
                    ? usage
                    : overloads.stream()
                            .map(overload -> listOf(parameters.apply(overload)))
                            .collect(joining(" or "));
            throw new QueryException(
                    call.span(),
                    name + " cannot take "
                            + listOf(arguments.stream().map(Expr::type).toList()) + "; it takes " + taken);
        }
        return best;
    }

    static List<Expr> convert(Syntax.Call call, List<Type> types, List<Expr> arguments) {
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> Coercions.convert(
                        arguments.get(i), types.get(i), call.arguments().get(i).span()))
                .toList();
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

    /** The overloads of a function, which must exist. */
    static List<ScalarFunction> overloads(Syntax.Call call, Extensions extensions) {
        List<ScalarFunction> overloads = extensions.functions(call.name());
        if (overloads.isEmpty()) {
            String remedy = switch (call.name()) {
                case "lag" -> "; lag needs OVER (PARTITION BY ...)";
                case "session" -> "; SESSION is an item of GROUP BY";
                case "grouping" -> "; GROUPING takes keys of GROUP BY";
                default ->
                    Suggestions.remedy(
                            call.name(),
                            Exprs.concat(Surroundings.ownNames(), extensions.names()),
                            "the GSQL reference lists the functions");
            };
            throw new QueryException(call.span(), "unknown function '" + call.name() + "'" + remedy);
        }
        return overloads;
    }

    private static String listOf(List<Type> types) {
        return types.stream().map(Type::toString).collect(joining(", ", "(", ")"));
    }
}
