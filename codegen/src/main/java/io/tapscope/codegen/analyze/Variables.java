package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.Joins;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.join.JoinKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Grouping variables. Each is a join of the groups so far with all rows of FROM, which adds its aggregates to each
 * group. Where only equalities tie it to the group, its rows are aggregated first, on the capture threads.
 */
final class Variables {
    /** Until the plan is made, a variable's columns have indexes from here on, and a group's those of its scope. */
    private static final int FIRST_COLUMN = 1 << 22;

    private final Grouping grouping;
    private final Relation relation;
    private final GroupScope groups;
    private final Definitions definitions;

    Variables(Grouping grouping, Relation relation, GroupScope groups, Definitions definitions) {
        this.grouping = grouping;
        this.relation = relation;
        this.groups = groups;
        this.definitions = definitions;
    }

    /** The variable that a name is, or is a column of. */
    int numberOf(Syntax.Name name) {
        String wanted = Objects.requireNonNullElse(name.qualifier(), name.name());
        return IntStream.range(0, grouping.variables().size())
                .filter(i -> grouping.variables().get(i).name().equalsIgnoreCase(wanted))
                .findFirst()
                .orElse(GroupScope.OWN_ROWS);
    }

    /** The last variable that an expression names. */
    int ownerOf(Syntax syntax) {
        int owner = grouping.variables().size() - 1;
        while (owner >= 0 && !mentions(syntax, owner)) {
            owner--;
        }
        return owner;
    }

    /** In which a variable's columns are those of one of its rows, and the bare variable is TRUE. */
    ExpressionAnalyzer expressionsOf(int variable) {
        RowScope row = new RowScope(
                List.of(), Exprs.from(FIRST_COLUMN, relation.plan().outputs()), relation.bindings(), definitions);
        return new ExpressionAnalyzer(
                new Scope() {
                    @Override
                    public Expr column(Syntax.Name name) {
                        if (numberOf(name) != variable) {
                            return groups.column(name);
                        }
                        return name.qualifier() == null
                                ? Expr.Constant.TRUE
                                : row.column(new Syntax.Name(name.span(), null, name.name()));
                    }

                    @Override
                    public Expr aggregate(Syntax.Call call) {
                        if (ownerOf(call) >= variable) {
                            throw new QueryException(
                                    call.span(), "a variable can use only the aggregates of the variables before it");
                        }
                        return groups.aggregate(call);
                    }

                    @Override
                    public @Nullable Expr precomputed(Syntax.Call call) {
                        return ownerOf(call) == GroupScope.OWN_ROWS ? groups.precomputed(call) : null;
                    }
                },
                definitions);
    }

    /** For each variable, its conditions. These may add aggregates, so this comes before the plan of the groups. */
    List<List<Expr>> conditions() {
        List<List<Expr>> conditions = grouping.variables().stream()
                .<List<Expr>>map(_ -> new ArrayList<>())
                .toList();
        for (int i = 0; i < grouping.suchThat().size(); i++) {
            for (Syntax conjunct : grouping.suchThat().get(i).conjuncts()) {
                // With one condition for each variable, a part that names none, or an earlier one's aggregate, is that
                // variable's.
                int owner = Math.max(
                        ownerOf(conjunct), grouping.suchThat().size() == conditions.size() ? i : GroupScope.OWN_ROWS);
                if (owner == GroupScope.OWN_ROWS) {
                    throw new QueryException(
                            conjunct.span(), "this names no grouping variable; move it to WHERE or HAVING");
                }
                conditions.get(owner).add(expressionsOf(owner).condition(conjunct));
            }
        }
        return conditions;
    }

    /** Adds the variables' aggregates to the groups, and gives the columns of their scope. */
    Plan plan(Plan aggregated, List<List<Expr>> conditions) {
        if (conditions.isEmpty()) {
            return aggregated;
        }
        int keys = groups.keys.columns.size();
        List<Integer> placed = new ArrayList<>(IntStream.range(0, keys).boxed().toList());
        placed.addAll(outputsOf(GroupScope.OWN_ROWS));
        BitSet seenTimes = new BitSet();
        Plan plan = aggregated;
        for (int variable = 0; variable < conditions.size(); variable++) {
            List<Expr.Input> pair = Exprs.pair(plan.outputs(), relation.plan().outputs());
            UnaryOperator<Expr> bind = expr -> Exprs.replaceLeaves(
                    expr,
                    leaf -> !(leaf instanceof Expr.Input input)
                            ? leaf
                            : pair.get(
                                    input.index() < FIRST_COLUMN
                                            ? placed.indexOf(input.index())
                                            : placed.size() + input.index() - FIRST_COLUMN));
            List<Integer> outputs = outputsOf(variable);
            List<AggregateCall> calls = outputs.stream()
                    .map(output -> groups.calls.get(output - keys).call())
                    .map(call -> call.with(call.arguments().stream().map(bind).toList()))
                    .toList();
            List<Expr> tests = PartialCalls.with(
                    conditions.get(variable).stream().map(bind).toList(), List.of());
            if (!calls.isEmpty()) {
                plan = join(
                        grouping.variables().get(variable).span(),
                        plan,
                        tests,
                        calls,
                        outputs.stream().map(groups.outputs::get).toList(),
                        seenTimes);
            }
            for (int i = 0; i < calls.size(); i++) {
                seenTimes.set(placed.size() + i, picksATime(calls.get(i)));
            }
            placed.addAll(outputs);
        }
        List<Expr.Input> columns = plan.outputs();
        return Plan.Project.of(
                plan,
                groups.outputs.stream()
                        .map(output -> columns.get(placed.indexOf(output.index())))
                        .toList());
    }

    private Plan join(
            Span span,
            Plan left,
            List<Expr> tests,
            List<AggregateCall> calls,
            List<Expr.Input> results,
            BitSet seenTimes) {
        int width = left.outputs().size();
        Joins.Sides sides = Joins.Sides.of(JoinKind.GROUP, left, relation.plan(), tests);
        List<JoinTerms.Pair> keys = sides.terms().keys();
        boolean byKeysAlone = !keys.isEmpty()
                && keys.size() == sides.conditions().size()
                && calls.stream()
                        .allMatch(call -> !call.isUnsplittable()
                                && (call instanceof AggregateCall.BuiltIn)
                                && call.arguments().stream().allMatch(argument -> JoinTerms.isRight(argument, width)));
        if (!byKeysAlone) {
            return Joins.grouping(
                    span, left, relation.plan(), tests, AggregateCalls.inOnePass(calls, span), results, seenTimes);
        }
        List<Expr> values = keys.stream().map(JoinTerms.Pair::right).toList();
        List<Expr.Input> columns =
                GroupKeys.columnsOf(values.stream().map(ExprText::of).toList(), values);
        Plan totals = Plan.Aggregate.of(
                sides.right(),
                values,
                calls.stream()
                        .map(call -> call.with(call.arguments().stream()
                                .map(argument -> JoinTerms.ofRight(argument, width))
                                .toList()))
                        .toList(),
                definitions.maxSlots(),
                Exprs.pair(columns, results));
        List<Expr> equal = IntStream.range(0, keys.size())
                .<Expr>mapToObj(i -> Expr.Special.of(
                        Operator.EQUAL, keys.get(i).left(), columns.get(i).at(width + i)))
                .toList();
        Plan joined = Joins.of(span, JoinKind.LEFT, sides.left(), totals, equal);
        List<Expr> outputs = new ArrayList<>(joined.outputs().subList(0, width));
        for (Expr.Input result :
                joined.outputs().subList(width + keys.size(), joined.outputs().size())) {
            boolean isCount = !results.get(outputs.size() - width).column().nullable();
            outputs.add(isCount ? FromClause.orDefault(result, Exprs.isNotNull(result), Expr.Constant.of(0)) : result);
        }
        return Plan.Project.of(
                joined,
                Exprs.concat(left.outputs(), results).stream()
                        .map(Expr.Input::name)
                        .toList(),
                outputs);
    }

    private List<Integer> outputsOf(int variable) {
        return IntStream.range(0, groups.calls.size())
                .filter(i -> groups.calls.get(i).variable() == variable)
                .mapToObj(i -> groups.keys.columns.size() + i)
                .toList();
    }

    private boolean mentions(Syntax syntax, int variable) {
        return syntax.contains(part -> part instanceof Syntax.Name name && numberOf(name) == variable);
    }

    private static boolean picksATime(AggregateCall call) {
        return call instanceof AggregateCall.BuiltIn plain
                && EnumSet.of(
                                AggregateFunction.MIN,
                                AggregateFunction.MAX,
                                AggregateFunction.FIRST,
                                AggregateFunction.LAST)
                        .contains(plain.function())
                && Exprs.parts(plain.argument()).stream().anyMatch(part -> Orderings.bound(part) != null);
    }
}
