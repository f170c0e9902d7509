package io.tapscope.codegen.analyze;

import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Finds what must hold for a row to survive the partial functions that are evaluated for it. */
final class PartialCalls {
    private PartialCalls() {}

    /** The conditions under which each partial call that the expression reaches has a result. */
    static List<Expr> succeed(Expr expr) {
        if (expr instanceof Expr.Special special && special.operator() == Operator.CASE) {
            return inTakenBranch(special.operands());
        }
        List<Expr> conditions = new ArrayList<>();
        expr.operands().forEach(operand -> conditions.addAll(succeed(operand)));
        if (expr instanceof Expr.Call call && call.function().form() == ScalarFunction.Form.PARTIAL) {
            conditions.add(Exprs.isNotNull(call));
        }
        return conditions;
    }

    /** A CASE that takes the same branch as the given one, and says whether the calls on the way there succeed. */
    private static List<Expr> inTakenBranch(List<Expr> operands) {
        List<Expr> needs =
                operands.stream().map(operand -> Exprs.allOf(succeed(operand))).toList();
        if (needs.stream().allMatch(Expr.Constant.TRUE::equals)) {
            return List.of();
        }
        List<Expr> branches = new ArrayList<>();
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            if (!needs.get(i).equals(Expr.Constant.TRUE)) {
                branches.add(Expr.Special.of(Operator.NOT, needs.get(i)));
                branches.add(new Expr.Constant(Type.BOOL, 0L));
            }
            branches.add(operands.get(i));
            branches.add(needs.get(i + 1));
        }
        branches.add(needs.getLast());
        return List.of(Exprs.checkSize(new Expr.Special(Operator.CASE, branches)));
    }

    /** The conditions, and that the partial functions in them and in the values have results. */
    static List<Expr> with(List<Expr> conditions, List<Expr> values) {
        List<Expr> all = new ArrayList<>(conditions);
        Exprs.concat(conditions, values).forEach(expr -> all.addAll(succeed(expr)));
        return all;
    }
}
