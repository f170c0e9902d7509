package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.function.Finisher;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.library.LibraryAggregates;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.highlevel.synopsis.Synopses;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a call of an aggregate. */
final class AggregateCalls {
    private static final String RUNNING_SUM = "running_sum";
    private static final List<String> SYNONYMS = List.of("median_of", "extr_avg", "posavg");

    private AggregateCalls() {}

    static List<String> names() {
        return Exprs.concat(
                Stream.of(AggregateFunction.values())
                        .flatMap(function -> function.names().stream())
                        .toList(),
                List.of(RUNNING_SUM));
    }

    static boolean isAggregate(Syntax syntax, Extensions extensions) {
        return syntax instanceof Syntax.Call call
                && (builtIn(call) != null
                        || SYNONYMS.contains(call.name())
                        || call.name().equals(Listings.COLUMN)
                        || !extensions.aggregates(call.name()).isEmpty());
    }

    /** If groups can {@code outlive} their window, so do the running aggregates, which then include first and last. */
    static AggregateCall analyze(Syntax.Call call, ExpressionAnalyzer rows, Extensions extensions, boolean outlive) {
        AggregateFunction function = builtIn(call);
        AggregateCall made = function == null ? custom(call, rows, extensions) : builtIn(call, function, rows, outlive);
        boolean isRunning = call.name().equals(RUNNING_SUM)
                || (made instanceof AggregateCall.Custom custom
                        && custom.aggregate().running()
                        && !Synopses.isRecent(call.name()));
        if (isRunning && !outlive) {
            throw new QueryException(
                    call.span(),
                    call.name()
                            + " runs on from window to window; say when a group ends, as in CLOSING_WHEN count(*) = 0");
        }
        if (call.distinct() && (function == null || isRunning || function.dependsOnOrder())) {
            throw new QueryException(call.span(), call.name() + " cannot take DISTINCT; remove it");
        }
        if (call.filter() == null) {
            return made;
        }
        List<Expr> arguments = new ArrayList<>(made.arguments());
        arguments.set(0, Exprs.when(rows.condition(call.filter()), arguments.getFirst()));
        return made.with(arguments);
    }

    static Column columnOf(AggregateCall call, String name) {
        return switch (call) {
            case AggregateCall.Custom custom ->
                new Column(name, custom.aggregate().result(), true, Long.SIZE, Ordering.NONE);
            case AggregateCall.BuiltIn plain ->
                new Column(
                        name,
                        requireNonNull(
                                plain.function().resultType(plain.argument().type())),
                        plain.function() != AggregateFunction.COUNT,
                        Long.SIZE,
                        Ordering.NONE);
        };
    }

    /** The same aggregates for a step that sees each row once, and so cannot group by distinct values first. */
    static List<AggregateCall> inOnePass(List<AggregateCall> calls, Span span) {
        List<AggregateCall> single = new ArrayList<>();
        for (AggregateCall call : calls) {
            if (call instanceof AggregateCall.BuiltIn plain
                    && plain.distinct()
                    && plain.function() != AggregateFunction.COUNT) {
                throw new QueryException(
                        span,
                        "with sessions, SUCH THAT or an aggregate that needs order, only count can take DISTINCT");
            }
            single.add(
                    call.distinct()
                            ? new AggregateCall.Custom(
                                    LibraryAggregates.exactDistinctCount(
                                            call.arguments().getFirst().type()),
                                    call.arguments(),
                                    List.of())
                            : call);
        }
        return single;
    }

    private static @Nullable AggregateFunction builtIn(Syntax.Call call) {
        String name = call.name();
        return name.equals(RUNNING_SUM)
                ? AggregateFunction.SUM
                : AggregateFunction.named(name.endsWith("$") ? name.substring(0, name.length() - 1) : name);
    }

    private static AggregateCall builtIn(
            Syntax.Call call, AggregateFunction function, ExpressionAnalyzer rows, boolean outlive) {
        boolean star = call.arguments().size() == 1 && call.arguments().getFirst() instanceof Syntax.Star;
        if (call.arguments().size() != 1 || (star && function != AggregateFunction.COUNT)) {
            String example = function == AggregateFunction.COUNT ? "*" : "len";
            throw new QueryException(
                    call.span(), call.name() + " takes one argument, as in " + call.name() + "(" + example + ")");
        }
        Syntax given = call.arguments().getFirst();
        Expr argument = star
                ? Expr.Constant.of(1)
                : call.name().startsWith("bool_") ? rows.condition(given) : rows.analyze(given);
        if (function.resultType(argument.type()) == null) {
            throw new QueryException(call.span(), call.name() + " cannot take a value of type " + argument.type());
        }
        boolean running = outlive && (call.name().equals(RUNNING_SUM) || function.dependsOnOrder());
        return new AggregateCall.BuiltIn(function, argument, call.distinct() && function.countsRepeats(), running);
    }

    private static AggregateCall custom(Syntax.Call call, ExpressionAnalyzer rows, Extensions extensions) {
        Function<AggregateDefinition, List<Type>> types = each ->
                Exprs.concat(each.parameters(), Synopses.isSized(call.name()) ? List.of() : each.resultParameters());
        List<Expr> given = rows.all(call.arguments());
        AggregateDefinition aggregate =
                Calls.choose(call, call.name(), extensions.aggregates(call.name()), types, given);
        List<Expr> all = Calls.convert(call, types.apply(aggregate), given);
        List<Expr> fixed = all.subList(all.size() - aggregate.resultParameters().size(), all.size());
        if (!fixed.stream().allMatch(Calls::isFixed)) {
            throw new QueryException(
                    call.arguments().getLast().span(),
                    "this must be a literal or a parameter of type "
                            + all.getLast().type());
        }
        if (fixed.stream().allMatch(Expr.Constant.class::isInstance)) {
            List<Object> values = fixed.stream()
                    .map(value -> requireNonNull(((Expr.Constant) value).value()))
                    .toList();
            QueryException.at(
                    call.arguments().getLast().span(),
                    () -> requireNonNull(Finisher.functionOf(aggregate).preparer())
                            .prepare(values));
        }
        return new AggregateCall.Custom(
                aggregate, all.subList(0, aggregate.parameters().size()), fixed);
    }
}
