package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.plan.TableLookups;
import io.tapscope.highlevel.join.JoinCode;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a join into its two inputs, which carry only what is needed, and the node that matches them. */
final class JoinSplitter {
    private final Graph graph;
    private final Plan.Join join;
    private final int width;
    private final JoinTerms terms;
    private final BitSet used;

    /** The {@code wanted} outputs are all that its readers use. */
    JoinSplitter(Graph graph, Plan.Join join, BitSet wanted) {
        this.graph = graph;
        this.join = join;
        width = join.left().outputs().size();
        terms = JoinTerms.of(join.conditions(), width);
        used = Exprs.columns(Exprs.concat(
                join.conditions(),
                join.calls().stream().flatMap(call -> call.arguments().stream()).toList()));
        used.or(join.kind().givesRightColumns() ? wanted : wanted.get(0, width));
    }

    Flow split(BiFunction<Plan, BitSet, Flow> lower) {
        BitSet usedRight = used.get(width, width + join.right().outputs().size());
        Columns left = new Columns(false);
        Columns right = new Columns(join.kind() == JoinKind.LEFT);
        List<Expr> leftValues = left.carry(join.left().outputs(), used);
        List<Expr> rightValues = right.carry(join.right().outputs(), usedRight);
        int[] leftKeys = keyColumns(left, JoinTerms.Pair::left);
        int[] rightKeys = keyColumns(right, JoinTerms.Pair::right);
        // A right row with a NULL in any of these matches nothing.
        List<Expr> present = Stream.concat(
                        terms.keys().stream(),
                        Stream.of(terms.until(), terms.since()).filter(Objects::nonNull))
                .map(pair -> Exprs.isNotNull(pair.right()))
                .toList();
        Plan rightPlan = Plan.Filter.of(join.right(), present);

        Graph.Stage leftRows = left.inOrder(graph, lower.apply(join.left(), used.get(0, width)), 0);
        List<NodePlan.Upstream> inputs = new ArrayList<>(List.of(leftRows.node()));
        Operation.TableSide table = null;
        if (Lineage.isSelectionOfTable(rightPlan)) {
            TableLookups.Selected selected = TableLookups.Selected.of(rightPlan);
            table = new Operation.TableSide(
                    selected.table(),
                    new Operation.Select(
                            Conjuncts.of(selected.conditions()),
                            List.of(Exprs.substitute(right.values, selected.values()))));
        } else {
            inputs.add(
                    right.inOrder(graph, lower.apply(rightPlan, usedRight), 0).node());
        }
        Schema rightSchema = table == null ? inputs.getLast().schema() : Exprs.schemaOf(right.columns, 0);
        int offset = leftRows.schema().size();
        List<Expr> pair = Exprs.concat(leftValues, Columns.shifted(rightValues, offset));
        Operation.Select test = Operation.Select.where(Exprs.substitute(join.conditions(), pair));
        Operation.Side leftSide = side(leftRows.schema(), left, leftKeys, true);
        Operation.Side rightSide = side(rightSchema, right, rightKeys, false);
        if (join.kind() != JoinKind.GROUP) {
            boolean both = join.kind().givesRightColumns();
            Operation operation = new Operation.Join(join.kind(), leftSide, rightSide, test, null, table);
            return Flow.of(
                    graph.add(inputs, operation, both ? leftRows.schema().followedBy(rightSchema) : leftRows.schema()),
                    both ? pair : leftValues);
        }
        List<AggregateCall> calls = GroupRows.substitute(join.calls(), pair);
        List<List<State>> states = GroupRows.statesOf(calls, List.of(new Expr.RowNumber()));
        GroupRows rows = new GroupRows(List.of(), 0, List.of(new Plan.KeyRow(List.of(), true)), states, true);
        Operation operation = new Operation.Join(
                join.kind(),
                leftSide,
                rightSide,
                new Operation.Select(test.conditions(), rows.projections),
                rows.groups(),
                table);
        return Flow.of(
                graph.add(inputs, operation, leftRows.schema().followedBy(rows.schema())),
                Exprs.concat(leftValues, Columns.shifted(rows.results(calls, states), offset)));
    }

    /** It is NULL if a key is. */
    static Expr hashOf(List<Expr> keys) {
        return hashOf("Hash", keys);
    }

    static Expr hashOf(String function, List<Expr> keys) {
        return keys.stream().reduce(Expr.Constant.of(0), (hash, key) -> Expr.Call.of(function, hash, key));
    }

    /** Adds the hash of the keys and the two bounds, and returns their places. */
    private int[] keyColumns(Columns columns, Function<JoinTerms.Pair, Expr> side) {
        Expr hash = hashOf(terms.keys().stream().map(side).toList());
        return new int[] {
            terms.keys().isEmpty()
                    ? JoinCode.ABSENT
                    : columns.append(hash, "key_hash").index(),
            terms.until() == null
                    ? JoinCode.ABSENT
                    : columns.add(side.apply(terms.until())).index(),
            terms.since() == null
                    ? JoinCode.ABSENT
                    : columns.add(side.apply(terms.since())).index()
        };
    }

    /** A side's own bound tells which of its rows are late, and the other's which of them are done with. */
    private Operation.Side side(Schema schema, Columns columns, int[] keys, boolean isLeft) {
        int own = keys[isLeft ? 2 : 1];
        int other = keys[isLeft ? 1 : 2];
        JoinTerms.Pair passing = isLeft ? terms.until() : terms.since();
        return new Operation.Side(
                new JoinCode.Side(
                        schema,
                        keys[0],
                        keys[1],
                        keys[2],
                        own != JoinCode.ABSENT
                                && columns.columns.get(own).ordering().isSorted()),
                own == JoinCode.ABSENT ? List.of() : List.of(columns.columns.get(own)),
                passing == null
                        ? List.of()
                        : List.of(columns.columns
                                .get(other)
                                .ordered(
                                        Ordering.INCREASING,
                                        Orderings.bound(isLeft ? passing.right() : passing.left()))));
    }
}
