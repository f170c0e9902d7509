package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The scope of finished groups. It collects the aggregates that the clauses ask for. */
final class GroupScope implements Scope {
    /** In place of a grouping variable: the rows of the group itself. */
    static final int OWN_ROWS = -1;

    final GroupKeys keys;

    /** The keys, and then one column for each of the {@link #calls}. */
    final List<Expr.Input> outputs = new ArrayList<>();

    final List<Collected> calls = new ArrayList<>();

    final Listings listings = new Listings();

    private final RowScope rows;
    private final Extensions extensions;
    private final ExpressionAnalyzer expressions;
    private final Aliases aliases;
    private final boolean outlive;
    private final Variables variables;
    private final Map<String, Expr> sessionTimes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** An aggregate over the rows of the grouping variable with this number. */
    record Collected(int variable, AggregateCall call) {}

    GroupScope(Query query, Relation relation, RowScope rows, GroupKeys keys, Definitions definitions) {
        this.rows = rows;
        this.keys = keys;
        extensions = definitions.surroundings().extensions();
        expressions = new ExpressionAnalyzer(this, definitions);
        aliases = new Aliases(query.select());
        outlive = query.grouping().closingWhen() != null;
        variables = new Variables(query.grouping(), relation, this, definitions);
        outputs.addAll(keys.columns);
    }

    static boolean hasAggregate(Syntax syntax, Extensions extensions) {
        return syntax.contains(part -> AggregateCalls.isAggregate(part, extensions));
    }

    ExpressionAnalyzer expressions() {
        return expressions;
    }

    Variables variables() {
        return variables;
    }

    /** Adds the first two aggregates, and names them. Sessions leave in the order of their ends. */
    Plan.Lifetime.Session startSessions(Query.Item item) {
        Syntax.Call call = ExpressionAnalyzer.withArguments((Syntax.Call) item.expression(), 2, 3);
        List<Expr> arguments = new ArrayList<>();
        for (Expr argument : rows.expressions().all(call.arguments())) {
            boolean fits = arguments.isEmpty()
                    ? Orderings.of(argument).direction() >= 0
                    : Orderings.isConstant(argument) && !(Orderings.valueOf(argument) < 0);
            if (!fits || !argument.type().isInteger() || Coercions.isNull(argument)) {
                throw new QueryException(
                        call.arguments().get(arguments.size()).span(),
                        "SESSION takes an increasing integer, and then the idle and the active"
                                + " timeout in its units, as in SESSION(time, 30, 300)");
            }
            arguments.add(argument.type() == Type.INT ? argument : Expr.Call.of("int", argument));
        }
        Expr time = arguments.getFirst();
        Expr active = arguments.size() == 3 ? arguments.getLast() : Expr.Constant.of(Long.MAX_VALUE);
        Expr now = Orderings.bound(time);
        Expr end = now == null ? null : Expr.Call.of("-", now, arguments.get(1));
        double length = Orderings.valueOf(active);
        Expr.Input first =
                add(OWN_ROWS, new AggregateCall.BuiltIn(AggregateFunction.MIN, time, false, false), "session_start");
        Expr.Input last =
                add(OWN_ROWS, new AggregateCall.BuiltIn(AggregateFunction.MAX, time, false, false), "session_end");
        outputs.set(
                first.index(),
                end != null && arguments.size() == 3
                        ? first.ordered(
                                Ordering.INCREASING.withBand(length > 0 ? length : Double.POSITIVE_INFINITY),
                                Expr.Call.of("-", end, active))
                        : first.ordered(
                                Ordering.INCREASING.inGroup(keys.columns.stream()
                                        .map(Expr.Input::name)
                                        .toList()),
                                null));
        outputs.set(last.index(), last.ordered(Ordering.INCREASING, end));
        sessionTimes.put("session_start", outputs.get(first.index()));
        sessionTimes.put("session_end", outputs.get(last.index()));
        sessionTimes.put(Objects.requireNonNullElse(item.alias(), "session_start"), outputs.get(first.index()));
        return new Plan.Lifetime.Session(time, arguments.get(1), active);
    }

    @Override
    public Expr column(Syntax.Name name) {
        if (name.qualifier() == null && sessionTimes.containsKey(name.name())) {
            return sessionTimes.get(name.name());
        }
        if (variables.numberOf(name) != OWN_ROWS) {
            throw new QueryException(
                    name.span(),
                    "a grouping variable stands for many rows; use it in an aggregate, such as count(X) or sum(X.len)");
        }
        Expr value = rows.find(name);
        if (value != null && SteppingWindows.isOfStep(value)) {
            return value;
        }
        if (value != null && keys.values.contains(value)) {
            return outputs.get(keys.values.indexOf(value));
        }
        Expr alias = aliases.expand(name, expressions);
        if (alias != null) {
            return alias;
        }
        int key = keys.values.indexOf(rows.column(name));
        if (key >= 0) {
            return outputs.get(key);
        }
        throw new QueryException(
                name.span(),
                name.name() + " has no single value in a group; add it to GROUP BY, or use an aggregate such as first("
                        + name.name() + ")");
    }

    @Override
    public @Nullable Expr precomputed(Syntax.Call call) {
        if (call.name().equals("grouping")) {
            return grouping(ExpressionAnalyzer.withArguments(call, 1, Long.SIZE - 1));
        }
        if (hasAggregate(call, extensions) || call.contains(Syntax.Over.class::isInstance)) {
            return null;
        }
        try {
            int key = keys.values.indexOf(rows.expressions().analyze(call));
            return key < 0 ? null : outputs.get(key);
        } catch (QueryException notAboutRows) {
            // It may use the alias of an aggregate. If it is simply wrong, analyzing its parts will say so.
            return null;
        }
    }

    @Override
    public Expr aggregate(Syntax.Call call) {
        if (!call.name().equals(Listings.COLUMN)) {
            Listings.refuse(call, extensions);
            return collect(call);
        }
        Expr.Input state = collect((Syntax.Call) call.arguments().getFirst());
        return listings.column(
                (AggregateCall.Custom) calls.get(state.index() - keys.columns.size()).call,
                state,
                ((Long) requireNonNull(((Syntax.Literal) call.arguments().getLast()).value())).intValue());
    }

    private Expr.Input collect(Syntax.Call call) {
        int variable = variables.ownerOf(call);
        AggregateCall made = variable == OWN_ROWS
                ? AggregateCalls.analyze(call, rows.expressions(), extensions, outlive)
                : AggregateCalls.analyze(call, variables.expressionsOf(variable), extensions, false);
        Expr.Input column = add(variable, made, ColumnNames.of(call));
        return call.name().endsWith("$") ? column.at(Plan.Sample.TOTALS + column.index()) : column;
    }

    private Expr.Input add(int variable, AggregateCall call, String name) {
        Collected wanted = new Collected(variable, call);
        if (!calls.contains(wanted)) {
            calls.add(wanted);
            outputs.add(new Expr.Input(outputs.size(), AggregateCalls.columnOf(call, name), null, false));
        }
        return outputs.get(keys.columns.size() + calls.indexOf(wanted));
    }

    /** A bit for each argument, the last lowest, that is 1 where that key is rolled up. */
    private Expr grouping(Syntax.Call call) {
        long[] masks = new long[keys.sets.size()];
        for (Syntax argument : call.arguments()) {
            int key = keys.values.indexOf(rows.expressions().analyze(argument));
            if (key < 0) {
                throw new QueryException(argument.span(), "GROUPING takes keys of GROUP BY");
            }
            Arrays.setAll(masks, set -> masks[set] << 1 | (keys.sets.get(set).contains(key) ? 0 : 1));
        }
        List<Expr> branches = new ArrayList<>();
        for (int set = 0; set < masks.length; set++) {
            branches.add(Expr.Special.of(Operator.EQUAL, keys.columns.getLast(), Expr.Constant.of(set)));
            branches.add(Expr.Constant.of(masks[set]));
        }
        branches.add(Expr.Constant.of(0));
        return masks.length == 0 ? branches.getFirst() : new Expr.Special(Operator.CASE, branches);
    }
}
