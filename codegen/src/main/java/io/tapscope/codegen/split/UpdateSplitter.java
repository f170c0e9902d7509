package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Relations;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.highlevel.window.GroupStage;
import io.tapscope.highlevel.window.JoinStage;
import io.tapscope.highlevel.window.UpdateNode;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a relation over windows into the stages of one node. Filters and projections fuse, as between nodes. */
final class UpdateSplitter {
    private final Graph graph;
    private final Plan.Updates updates;
    private final WindowInputs inputs;

    /** Filters and projections that no stage performs yet, in terms of the outputs of the step below them. */
    private record Pending(Plan base, Flow flow) {
        static Pending of(Plan plan) {
            if (!(plan instanceof Plan.Filter || plan instanceof Plan.Project)) {
                return new Pending(plan, new Flow(null, List.of(), List.copyOf(plan.outputs()), PacketColumns.PLACE));
            }
            Pending input = of(plan.inputs().getFirst());
            return new Pending(
                    input.base,
                    plan instanceof Plan.Filter filter
                            ? input.flow.filter(filter.conditions())
                            : input.flow.project(((Plan.Project) plan).values()));
        }
    }

    UpdateSplitter(Graph graph, Lowering lowering, Plan.Updates updates) {
        this.graph = graph;
        this.updates = updates;
        inputs = new WindowInputs(graph, lowering, updates);
    }

    Flow split() {
        List<Expr.Input> columns = updates.relation().outputs();
        StagePlan relation = stage(updates.relation(), Operation.Select.of(columns), Exprs.schemaOf(columns, 0));
        Schema output = relation.schema().followedBy(UpdateNode.SECOND);
        return Flow.of(
                graph.add(inputs.nodes, new Operation.Updates(relation, updates.kind()), output), updates.outputs());
    }

    /** A stage that selects from the outputs of a plan. */
    private StagePlan stage(Plan plan, Operation.Select select, Schema schema) {
        Pending pending = Pending.of(plan);
        Flow flow = pending.flow.filter(select.conditions());
        return overBase(
                pending.base,
                flow.select(
                        select.projections().stream().map(flow::inSourceTerms).toList()),
                schema);
    }

    private StagePlan overBase(Plan base, Operation.Select select, Schema schema) {
        return switch (base) {
            case Plan.Join join -> join(join, select, schema);
            case Plan.Aggregate aggregate -> aggregate(aggregate, select, schema);
            case Plan.Union union ->
                new StagePlan.Select(
                        union.inputs().stream()
                                .map(member -> stage(member, select, schema))
                                .toList(),
                        Operation.Select.of(IntStream.range(0, schema.size())
                                .mapToObj(i -> new Expr.Input(i, schema.column(i), null, false))
                                .toList()),
                        schema);
            default -> inputs.add(base, select, schema);
        };
    }

    private StagePlan join(Plan.Join join, Operation.Select select, Schema schema) {
        int width = join.left().outputs().size();
        BitSet used = Exprs.columns(Exprs.concat(select.expressions(), join.conditions()));
        List<JoinTerms.Pair> keys = JoinTerms.of(join.conditions(), width).keys();
        Columns left = hashed(keys.stream().map(JoinTerms.Pair::left).toList(), false, 1);
        Columns right = hashed(keys.stream().map(JoinTerms.Pair::right).toList(), join.kind() == JoinKind.LEFT, 2);
        List<Expr> leftValues = left.carry(join.left().outputs(), used);
        List<Expr> rightValues = right.carry(
                join.right().outputs(),
                used.get(width, width + join.right().outputs().size()));
        List<Expr> pair = Exprs.concat(leftValues, Columns.shifted(rightValues, left.columns.size()));
        var joined = new StagePlan.Join(
                join.kind(),
                side(join.left(), left),
                side(join.right(), right),
                Operation.Select.where(Exprs.substitute(join.conditions(), pair)));
        return new StagePlan.Select(List.of(joined), select.substituted(pair), schema);
    }

    /** A NULL key matches nothing, so each side has its own hash for those. */
    private static Columns hashed(List<Expr> keys, boolean nullable, long ofNull) {
        Expr hash = JoinSplitter.hashOf(keys);
        Columns columns = new Columns(nullable);
        columns.append(
                Expr.Special.of(Operator.CASE, Exprs.isNotNull(hash), hash, Expr.Constant.of(ofNull)), "key_hash");
        columns.columns.set(0, new Expr.Input(0, JoinStage.HASH.column(0), null, false));
        return columns;
    }

    private StagePlan side(Plan plan, Columns columns) {
        return stage(
                plan, Operation.Select.of(columns.values), Exprs.schemaOf(columns.columns, columns.columns.size()));
    }

    private StagePlan aggregate(Plan.Aggregate aggregate, Operation.Select select, Schema schema) {
        Layers layers = new Layers(aggregate);
        layers.groupings.byDistinctValues(columns -> layers.add(columns, false));
        // As for a time window alone, an empty one gives no row.
        boolean hasTotal = aggregate.lifetime().equals(new Plan.Lifetime.Window(true))
                && Relations.windows(aggregate).stream()
                        .anyMatch(window -> window.clause().rangeSeconds() == 0);
        StagePlan groups = layers.add(aggregate.keyColumns(), hasTotal);
        return new StagePlan.Select(List.of(groups), select.substituted(layers.groupings.results()), schema);
    }

    /** The groupings of one aggregation. Only the first can gain from the order in which a window's rows go. */
    private final class Layers {
        final Groupings groupings;

        private final Pending input;
        private @Nullable StagePlan last;

        Layers(Plan.Aggregate aggregate) {
            input = Pending.of(aggregate.input());
            groupings = new Groupings(aggregate, input.flow);
        }

        StagePlan add(List<Expr.Input> columns, boolean hasTotal) {
            GroupStage.Leaving leaving = GroupStage.Leaving.IN_ANY_ORDER;
            if (last == null && input.base instanceof Plan.Window window) {
                boolean isUnbounded =
                        window.clause().rows() == 0 && window.clause().rangeSeconds() == 0;
                List<Expr> ungrouped = window.partition().stream()
                        .filter(key -> !groupings.keyRows.stream()
                                .allMatch(row -> row.keys().contains(key)))
                        .toList();
                if (isUnbounded && (ungrouped.isEmpty() || window.until() == null)) {
                    leaving = GroupStage.Leaving.ALL_AT_ONCE;
                } else if (isUnbounded) {
                    addByPartition(columns, ungrouped);
                } else if (ungrouped.isEmpty()) {
                    leaving = GroupStage.Leaving.OLDEST_FIRST;
                }
            }
            return add(columns, leaving, hasTotal);
        }

        /** So that a partition keeps a state for each of its groups, and not its rows. */
        private void addByPartition(List<Expr.Input> columns, List<Expr> partition) {
            List<Expr.Input> finer = new ArrayList<>(columns);
            partition.forEach(key -> finer.add(Orderings.column(finer.size(), ExprText.of(key), key)));
            groupings.keyRows = groupings.keyRows.stream()
                    .map(row -> new Plan.KeyRow(Exprs.concat(row.keys(), partition), row.counted()))
                    .toList();
            add(finer, GroupStage.Leaving.ALL_AT_ONCE, false);
            groupings.keyRows = List.of(new Plan.KeyRow(List.copyOf(columns), true));
        }

        private StagePlan add(List<Expr.Input> columns, GroupStage.Leaving leaving, boolean hasTotal) {
            GroupRows rows = groupings.next(columns, hasTotal);
            StagePlan states = last == null
                    ? overBase(input.base, input.flow.select(rows.projections), rows.schema())
                    : new StagePlan.Select(
                            List.of(last), new Operation.Select(List.of(), rows.projections), rows.schema());
            last = new StagePlan.Group(states, rows.groups(rows.schema(), List.of()), leaving, hasTotal);
            return last;
        }
    }
}
