package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Puts conditions in conjunctive normal form, as far as that does not multiply the work. The rules hold with NULLs. */
public final class Conjuncts {
    private static final int MOST_DISTRIBUTED = 4;

    private Conjuncts() {}

    /** The conditions that must all hold, cheapest first and without those that another plainly implies. */
    public static List<Expr> of(List<Expr> conditions) {
        Set<Expr> all = new LinkedHashSet<>();
        conditions.forEach(condition -> all.addAll(normalize(condition, false)));
        all.remove(Expr.Constant.TRUE);
        if (all.size() > QueryLimits.MAX_CONDITIONS) {
            throw new QueryException(
                    "AND joins at most " + QueryLimits.MAX_CONDITIONS + " conditions; use NOT IN (...) or a table");
        }
        List<Expr> conjuncts = new ArrayList<>(all);
        conjuncts.removeIf(conjunct -> conjunct instanceof Expr.Special either
                && either.operator() == Operator.OR
                && either.operands().stream().anyMatch(all::contains));
        conjuncts.sort(Comparator.comparingInt(conjunct -> Exprs.isTrivial(conjunct) ? 0 : Exprs.cost(conjunct)));
        return conjuncts;
    }

    private static List<Expr> normalize(Expr condition, boolean negated) {
        if (condition instanceof Expr.Special special && special.operator() == Operator.NOT) {
            return normalize(special.operands().getFirst(), !negated);
        }
        if (!(condition instanceof Expr.Special special) || special.operator().negated() == null) {
            return List.of(negated ? Expr.Special.of(Operator.NOT, condition) : condition);
        }
        Operator operator = negated ? requireNonNull(special.operator().negated()) : special.operator();
        if (operator != Operator.AND && operator != Operator.OR) {
            return List.of(new Expr.Special(operator, special.operands()));
        }
        List<List<Expr>> operands = special.operands().stream()
                .map(operand -> normalize(operand, negated))
                .toList();
        return operator == Operator.AND
                ? operands.stream().flatMap(List::stream).toList()
                : either(operands);
    }

    /** The conjuncts of an OR: those common to all alternatives, and then the rest. */
    private static List<Expr> either(List<List<Expr>> alternatives) {
        Set<Expr> common = new LinkedHashSet<>(alternatives.getFirst());
        alternatives.forEach(conjuncts -> common.retainAll(new HashSet<>(conjuncts)));
        List<List<Expr>> rests = alternatives.stream()
                .map(conjuncts -> conjuncts.stream()
                        .filter(conjunct -> !common.contains(conjunct))
                        .toList())
                .toList();
        double clauses = rests.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        List<Expr> conjuncts = new ArrayList<>(common);
        if (rests.stream().anyMatch(List::isEmpty)) {
            return conjuncts;
        }
        if (clauses > MOST_DISTRIBUTED || !rests.stream().flatMap(List::stream).allMatch(Exprs::isTrivial)) {
            conjuncts.add(join(
                    Operator.OR,
                    rests.stream().map(rest -> join(Operator.AND, rest)).toList()));
            return conjuncts;
        }
        for (int clause = 0; clause < clauses; clause++) {
            List<Expr> choices = new ArrayList<>();
            int digits = clause;
            for (List<Expr> rest : rests) {
                choices.add(rest.get(digits % rest.size()));
                digits /= rest.size();
            }
            conjuncts.add(join(Operator.OR, choices));
        }
        return conjuncts;
    }

    private static Expr join(Operator operator, List<Expr> operands) {
        return operands.size() == 1 ? operands.getFirst() : new Expr.Special(operator, operands);
    }
}
