package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scope of finished groups. It collects the aggregates that SELECT, HAVING and ORDER BY ask for. */
final class GroupScope implements Scope {
    private final RowScope rows;
    private final List<Expr> keys;
    private final List<Plan.AggregateCall> calls = new ArrayList<>();
    private final List<Expr.Input> outputs = new ArrayList<>();
    private final ExpressionAnalyzer expressions;
    private final Aliases aliases;

    GroupScope(Query query, RowScope rows, List<String> keyNames, List<Expr> keys, Definitions definitions) {
        this.rows = rows;
        this.keys = keys;
        expressions = new ExpressionAnalyzer(this, definitions);
        aliases = new Aliases(query);
        outputs.addAll(keyColumns(keyNames, keys));
    }

    /** An ordered key makes a window. */
    static List<Expr.Input> keyColumns(List<String> names, List<Expr> keys) {
        List<Expr.Input> columns = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Expr.Input key = Orderings.column(i, names.get(i), keys.get(i));
            columns.add(new Expr.Input(i, key.column(), key.ofClock(), key.ofClock() != null));
        }
        return columns;
    }

    static boolean hasAggregate(@Nullable Syntax syntax) {
        return syntax instanceof Syntax.Call call
                && (AggregateFunction.named(call.name()) != null
                        || call.arguments().stream().anyMatch(GroupScope::hasAggregate));
    }

    ExpressionAnalyzer expressions() {
        return expressions;
    }

    /** What each input row is evaluated for. */
    List<Expr> rowExpressions() {
        return Stream.concat(keys.stream(), calls.stream().map(Plan.AggregateCall::argument))
                .toList();
    }

    Plan aggregate(Plan input, int maxSlots) {
        return new Plan.Aggregate(input, keys, List.copyOf(calls), maxSlots, List.copyOf(outputs));
    }

    @Override
    public Expr column(Syntax.Name name) {
        Expr value = rows.find(name);
        if (value != null && keys.contains(value)) {
            return outputs.get(keys.indexOf(value));
        }
        Expr alias = aliases.expand(name, expressions);
        if (alias != null) {
            return alias;
        }
        rows.column(name);
        throw new QueryException(
                name.span(),
                name.name() + " has no single value in a group; add it to GROUP BY, or use an aggregate such as first("
                        + name.name() + ")");
    }

    @Override
    public @Nullable Expr precomputed(Syntax.Call call) {
        if (hasAggregate(call)) {
            return null;
        }
        try {
            int key = keys.indexOf(rows.expressions().analyze(call));
            return key < 0 ? null : outputs.get(key);
        } catch (QueryException notAboutRows) {
            // It may use the alias of an aggregate. If it is simply wrong, analyzing its parts will say so.
            return null;
        }
    }

    @Override
    public Expr aggregate(Syntax.Call call, AggregateFunction function) {
        boolean star = call.arguments().size() == 1 && call.arguments().getFirst() instanceof Syntax.Star;
        if (call.arguments().size() != 1 || (star && function != AggregateFunction.COUNT)) {
            String example = function == AggregateFunction.COUNT ? "*" : "len";
            throw new QueryException(
                    call.span(), call.name() + " takes one argument, as in " + call.name() + "(" + example + ")");
        }
        Expr argument = star
                ? Expr.Constant.of(1)
                : rows.expressions().analyze(call.arguments().getFirst());
        if (call.name().startsWith("bool_")) {
            argument = rows.expressions().condition(call.arguments().getFirst());
        }
        Type type = function.resultType(argument.type());
        if (type == null) {
            throw new QueryException(call.span(), call.name() + " cannot take a value of type " + argument.type());
        }
        if (call.distinct() && function.dependsOnOrder()) {
            throw new QueryException(call.span(), call.name() + " cannot take DISTINCT; remove it");
        }
        if (call.filter() != null) {
            Expr filter = rows.expressions().condition(call.filter());
            argument = Expr.Special.of(Operator.CASE, filter, argument, new Expr.Constant(argument.type(), null));
        }
        var wanted = new Plan.AggregateCall(function, argument, call.distinct() && function.countsRepeats());
        if (!calls.contains(wanted)) {
            calls.add(wanted);
            Column column = new Column(
                    ColumnNames.of(call), type, function != AggregateFunction.COUNT, Long.SIZE, Ordering.NONE);
            outputs.add(new Expr.Input(outputs.size(), column, null, false));
        }
        return outputs.get(keys.size() + calls.indexOf(wanted));
    }
}
