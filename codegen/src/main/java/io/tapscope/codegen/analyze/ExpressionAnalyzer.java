package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an expression its types, and writes shorthands such as BETWEEN and coalesce in the few forms of a plan. */
final class ExpressionAnalyzer {
    static final List<String> SHORTHANDS = List.of("coalesce", "nullif", "if", "least", "greatest", "concat");

    /** Up to this many comparisons are quicker than a search. */
    private static final int LONGEST_COMPARED_LIST = 6;

    private final Scope scope;
    private final Definitions definitions;
    private int depth;
    private @Nullable Lags lags;

    ExpressionAnalyzer(Scope scope, Definitions definitions) {
        this.scope = scope;
        this.definitions = definitions;
    }

    /** Allows lag from now on. */
    void collectIn(Lags collector) {
        lags = collector;
    }

    Expr analyze(Syntax syntax) {
        if (++depth > QueryLimits.MAX_DEPTH) {
            depth--;
            throw QueryLimits.tooDeep(syntax.span());
        }
        try {
            return switch (syntax) {
                case Syntax.Literal literal -> new Expr.Constant(literal.type(), literal.value());
                case Syntax.Name name -> scope.column(name);
                case Syntax.Parameter parameter -> definitions.parameter(parameter);
                case Syntax.Option option -> definitions.option(option);
                case Syntax.Property property ->
                    analyze(InterfaceNames.valueOf(
                            property, definitions.surroundings().interfaces()));
                case Syntax.Star star -> throw new QueryException(star.span(), "only count can take *");
                case Syntax.Over over -> {
                    if (lags == null) {
                        throw new QueryException(
                                over.span(),
                                "OVER can stand only in the select list; to filter or group by it, use a subquery");
                    }
                    yield lags.analyze(over, this);
                }
                case Syntax.Call call -> {
                    Syntax meant = Synonyms.expand(call);
                    yield meant == null ? Exprs.checkSize(call(call)) : analyze(meant);
                }
            };
        } finally {
            depth--;
        }
    }

    Expr condition(Syntax syntax) {
        Expr value = analyze(syntax);
        if (Coercions.cost(value, Type.BOOL) == Coercions.IMPOSSIBLE) {
            String example = value.type().isNumber() ? "<> 0" : "IS NOT NULL";
            throw new QueryException(
                    syntax.span(),
                    "this is of type " + value.type() + ", not a condition; add a test such as " + example);
        }
        return Coercions.convert(value, Type.BOOL, syntax.span());
    }

    private Expr call(Syntax.Call call) {
        Extensions extensions = definitions.surroundings().extensions();
        Expr known = AggregateCalls.isAggregate(call, extensions) ? scope.aggregate(call) : scope.precomputed(call);
        if (known != null) {
            return known;
        }
        if (call.distinct() || call.filter() != null) {
            throw new QueryException(
                    call.span(), "only an aggregate can take DISTINCT or FILTER, and " + call.name() + " is none");
        }
        List<Syntax> arguments = call.arguments();
        return switch (call.name()) {
            case "AND", "OR", "NOT" ->
                new Expr.Special(
                        operator(call), arguments.stream().map(this::condition).toList());
            case "IS NULL" -> new Expr.Special(Operator.IS_NULL, all(arguments));
            case "=", "<>", "<", "<=", ">", ">=" -> compare(operator(call), analyze(arguments.getFirst()), call, 1);
            case "BETWEEN" -> between(analyze(arguments.getFirst()), call);
            case "IN" -> in(call, all(arguments));
            case "CASE" -> choice(call);
            case "if" -> choice(withArguments(call, 3, 3));
            case "CAST" -> cast(call);
            case "coalesce" -> coalesce(withArguments(call, 1, QueryLimits.MAX_COLUMNS));
            case "nullif" -> nullIf(withArguments(call, 2, 2));
            case "least", "greatest" -> extreme(withArguments(call, 1, 8));
            case "||", "concat" -> concat(withArguments(call, 1, QueryLimits.MAX_DEPTH));
            default ->
                FileFunctions.NAMES.contains(call.name())
                        ? FileFunctions.call(
                                call, all(arguments), definitions.surroundings().library())
                        : function(call, Calls.overloads(call, extensions));
        };
    }

    private Expr function(Syntax.Call call, List<ScalarFunction> overloads) {
        if (Sampling.takesNothing(call)) {
            return new Expr.Call(overloads.getFirst(), List.of(Expr.Constant.of(0)));
        }
        List<Expr> arguments = all(call.arguments());
        if (call.name().equals("-")
                && arguments.size() == 1
                && arguments.getFirst() instanceof Expr.Constant constant) {
            if (constant.type() == Type.INT && constant.value() instanceof Long number && number >= 0) {
                return Expr.Constant.of(-number);
            }
        }
        return Calls.resolve(call, call.name(), overloads, arguments);
    }

    /** Compares a value, which is the call's first argument, with another of its arguments. */
    private Expr compare(Operator operator, Expr left, Syntax.Call call, int other) {
        return compare(operator, left, analyze(call.arguments().get(other)), call, other);
    }

    private static Expr compare(Operator operator, Expr left, Expr right, Syntax.Call call, int other) {
        List<Expr> operands = List.of(left, right);
        // Neither of int and ullong holds the other, so they are compared as they are.
        if (EnumSet.of(left.type(), right.type()).equals(EnumSet.of(Type.INT, Type.ULLONG))) {
            return new Expr.Special(operator, operands);
        }
        List<Syntax> syntax =
                List.of(call.arguments().getFirst(), call.arguments().get(other));
        return new Expr.Special(operator, Coercions.unify(operands, syntax, "compare", call.span()));
    }

    private Expr between(Expr value, Syntax.Call call) {
        return Expr.Special.of(
                Operator.AND, compare(Operator.AT_LEAST, value, call, 1), compare(Operator.AT_MOST, value, call, 2));
    }

    /** Networks and long lists of constants go into a sorted set; whatever is left is compared one by one. */
    private static Expr in(Syntax.Call call, List<Expr> arguments) {
        Expr value = arguments.getFirst();
        ScalarFunction search = Functions.find("IN", List.of(value.type(), value.type()));
        boolean worthASet = value.type() == Type.IP || arguments.size() - 1 > LONGEST_COMPARED_LIST;
        List<Expr> searched = new ArrayList<>(List.of(value));
        List<Syntax> searchedSyntax = new ArrayList<>(call.arguments().subList(0, 1));
        List<Expr> tests = new ArrayList<>();
        for (int i = 1; i < arguments.size(); i++) {
            Expr item = arguments.get(i);
            Span span = call.arguments().get(i).span();
            boolean spelled = value.type() == Type.MAC && item instanceof Expr.Constant && item.type() == Type.STRING;
            item = spelled ? Coercions.convert(item, Type.MAC, span) : item;
            boolean fits = item.type() == value.type() || (value.type() == Type.IP && item.type() == Type.STRING);
            if (search != null && worthASet && fits && Calls.isFixed(item)) {
                searched.add(item);
                searchedSyntax.add(call.arguments().get(i));
            } else {
                tests.add(compare(Operator.EQUAL, value, item, call, i));
            }
        }
        if (search != null && searched.size() > 1) {
            tests.add(Calls.of(search, searched, new Syntax.Call(call.span(), "IN", searchedSyntax, false, null)));
        }
        return tests.size() == 1 ? tests.getFirst() : new Expr.Special(Operator.OR, tests);
    }

    private Expr choice(Syntax.Call call) {
        List<Expr> conditions = new ArrayList<>();
        List<Syntax> results = new ArrayList<>();
        Expr subject =
                call.arguments().size() % 2 == 0 ? analyze(call.arguments().getFirst()) : null;
        for (int i = subject == null ? 0 : 1; i + 1 < call.arguments().size(); i += 2) {
            conditions.add(
                    subject == null ? condition(call.arguments().get(i)) : compare(Operator.EQUAL, subject, call, i));
            results.add(call.arguments().get(i + 1));
        }
        results.add(call.arguments().getLast());
        return choice(conditions, Coercions.unify(all(results), results, "mix", call.span()));
    }

    private static Expr choice(List<Expr> conditions, List<Expr> results) {
        List<Expr> operands = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            operands.add(conditions.get(i));
            operands.add(results.get(i));
        }
        operands.add(results.getLast());
        return conditions.isEmpty() ? results.getLast() : new Expr.Special(Operator.CASE, operands);
    }

    private Expr coalesce(Syntax.Call call) {
        List<Expr> values = Coercions.unify(all(call.arguments()), call.arguments(), "mix", call.span());
        return choice(
                values.subList(0, values.size() - 1).stream()
                        .map(Exprs::isNotNull)
                        .toList(),
                values);
    }

    private Expr nullIf(Syntax.Call call) {
        Expr value = analyze(call.arguments().getFirst());
        return Expr.Special.of(
                Operator.CASE, compare(Operator.EQUAL, value, call, 1), new Expr.Constant(value.type(), null), value);
    }

    /** The first value that no later one beats. NULLs are left out, as in PostgreSQL. */
    private Expr extreme(Syntax.Call call) {
        Operator holds = call.name().equals("least") ? Operator.AT_MOST : Operator.AT_LEAST;
        List<Expr> values = Coercions.unify(all(call.arguments()), call.arguments(), "compare", call.span());
        List<Expr> conditions = new ArrayList<>();
        for (int i = 0; i + 1 < values.size(); i++) {
            List<Expr> tests = new ArrayList<>(List.of(Exprs.isNotNull(values.get(i))));
            for (Expr later : values.subList(i + 1, values.size())) {
                Expr unbeaten = Expr.Special.of(holds, values.get(i), later);
                tests.add(Expr.Special.of(Operator.OR, unbeaten, Expr.Special.of(Operator.IS_NULL, later)));
            }
            conditions.add(new Expr.Special(Operator.AND, tests));
        }
        return choice(conditions, values);
    }

    /** Any type becomes its text. A NULL makes {@code ||} NULL, and concat leaves it out. */
    private Expr concat(Syntax.Call call) {
        Expr joined = null;
        for (Expr value : all(call.arguments())) {
            Expr text = value.type() == Type.STRING ? value : Expr.Call.of("string", value);
            if (call.name().equals("concat")) {
                text = Expr.Special.of(Operator.CASE, Exprs.isNotNull(value), text, new Expr.Constant(Type.STRING, ""));
            }
            joined = joined == null ? text : Expr.Call.of("||", joined, text);
        }
        return requireNonNull(joined);
    }

    private Expr cast(Syntax.Call call) {
        Syntax.Literal name = (Syntax.Literal) call.arguments().getLast();
        Type type =
                DeclaredType.named(String.valueOf(name.value()), name.span()).type();
        Expr value = analyze(call.arguments().getFirst());
        return Coercions.cost(value, type) < Coercions.IMPOSSIBLE
                ? Coercions.convert(value, type, call.arguments().getFirst().span())
                : Calls.resolve(call, type.toString(), Functions.overloads(type.toString()), List.of(value));
    }

    List<Expr> all(List<Syntax> arguments) {
        List<Expr> values = new ArrayList<>();
        for (Syntax argument : arguments) {
            values.add(analyze(argument));
        }
        return values;
    }

    private static Operator operator(Syntax.Call call) {
        return requireNonNull(Operator.withSymbol(call.name()));
    }

    static Syntax.Call withArguments(Syntax.Call call, int fewest, int most) {
        if (call.arguments().size() < fewest || call.arguments().size() > most) {
            String count = fewest == most ? Integer.toString(most) : "from " + fewest + " to " + most;
            throw new QueryException(call.span(), call.name() + " takes " + count + " arguments");
        }
        return call;
    }
}
