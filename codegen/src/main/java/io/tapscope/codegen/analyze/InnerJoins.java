package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.Joins;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.join.JoinKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Inputs that are joined by inner joins, and so can be joined in any order. The first stream leads, and gives the rows
 * their order. Each next input is the cheapest to add: a table, then one with a window, with a key, and with few rows.
 */
final class InnerJoins {
    private final List<Input> inputs = new ArrayList<>();
    private final List<Expr> conditions = new ArrayList<>();
    private List<Expr.Input> columns = List.of();
    private List<Relation.Binding> bindings = List.of();

    /** Its columns are those from {@code first} on. */
    private record Input(Span span, Plan plan, int first) {
        BitSet columns() {
            BitSet columns = new BitSet();
            columns.set(first, first + plan.outputs().size());
            return columns;
        }
    }

    InnerJoins(Span span, Relation first) {
        add(span, first.plan(), first.bindings(), List.of());
    }

    /** Of all inputs, in the order of writing. */
    List<Expr.Input> columns() {
        return columns;
    }

    List<Relation.Binding> bindings() {
        return bindings;
    }

    void add(Span span, Plan plan, List<Relation.Binding> allBindings, List<Expr> more) {
        inputs.add(new Input(span, plan, columns.size()));
        columns = Exprs.pair(columns, plan.outputs());
        bindings = allBindings;
        require(more);
    }

    void require(List<Expr> more) {
        conditions.addAll(more);
    }

    Relation relation() {
        List<Input> waiting = new ArrayList<>(inputs);
        Input leader = waiting.stream()
                .filter(input -> !Lineage.isSelectionOfTable(input.plan))
                .findFirst()
                .orElse(waiting.getFirst());
        waiting.remove(leader);
        List<Expr> open = new ArrayList<>(Conjuncts.of(conditions));
        List<Integer> placed = new ArrayList<>(leader.columns().stream().boxed().toList());
        Plan plan = Joins.filter(leader.plan, take(open, placed, leader.plan.outputs()));
        while (!waiting.isEmpty()) {
            Plan left = plan;
            Input next = waiting.size() == 1
                    ? waiting.getFirst()
                    : Collections.min(waiting, Comparator.comparingDouble(input -> cost(left, input, open, placed)));
            waiting.remove(next);
            next.columns().stream().forEach(placed::add);
            plan = Joins.of(
                    next.span,
                    JoinKind.INNER,
                    left,
                    next.plan,
                    take(open, placed, Exprs.pair(left.outputs(), next.plan.outputs())));
        }
        List<Expr.Input> outputs = plan.outputs();
        return new Relation(
                Plan.Project.of(
                        plan,
                        columns.stream()
                                .map(column -> outputs.get(placed.indexOf(column.index())))
                                .toList()),
                bindings);
    }

    private static double cost(Plan left, Input input, List<Expr> open, List<Integer> placed) {
        List<Integer> with =
                Exprs.concat(placed, input.columns().stream().boxed().toList());
        List<Expr> usable = take(new ArrayList<>(open), with, Exprs.pair(left.outputs(), input.plan.outputs()));
        Joins.Sides sides = Joins.Sides.of(JoinKind.INNER, left, input.plan, usable);
        JoinTerms terms = sides.terms();
        boolean isTable = Lineage.isSelectionOfTable(input.plan);
        boolean hasKey = terms.keys().stream().anyMatch(key -> Orderings.bound(key.left()) == null);
        int rank = isTable ? (hasKey ? 0 : 3) : terms.isBounded() ? (hasKey ? 1 : 2) : hasKey ? 4 : 5;
        return rank + share(sides.right()) / (1 + share(sides.right()));
    }

    /** A guess at its rows for each packet. */
    private static double share(Plan plan) {
        double below = plan.inputs().isEmpty()
                ? 1
                : plan.inputs().stream().mapToDouble(InnerJoins::share).max().orElseThrow();
        return switch (plan) {
            case Plan.Filter filter ->
                below * Math.pow(0.3, Conjuncts.of(filter.conditions()).size());
            case Plan.Aggregate aggregate ->
                below * Math.min(0.5, 0.001 * Math.pow(4, aggregate.keyColumns().size()));
            default -> below;
        };
    }

    /** Removes the conditions that need only the placed columns, and writes them in terms of those. */
    private static List<Expr> take(List<Expr> open, List<Integer> placed, List<Expr.Input> outputs) {
        List<Expr> ready = open.stream()
                .filter(condition -> Exprs.columns(List.of(condition)).stream().allMatch(placed::contains))
                .toList();
        open.removeAll(ready);
        return ready.stream()
                .map(condition -> Exprs.replaceLeaves(
                        condition,
                        leaf -> leaf instanceof Expr.Input input ? outputs.get(placed.indexOf(input.index())) : leaf))
                .toList();
    }
}
