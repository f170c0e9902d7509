package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Walks and rewrites expressions. */
public final class Exprs {
    private Exprs() {}

    /** Puts the expression at each column's index in place of that column. */
    public static Expr substitute(Expr expr, List<? extends Expr> columns) {
        return checkSize(replaceLeaves(
                expr, leaf -> leaf instanceof Expr.Input input ? columns.get(input.index()) : leaf));
    }

    public static List<Expr> substitute(List<Expr> exprs, List<? extends Expr> columns) {
        return exprs.stream().map(expr -> substitute(expr, columns)).toList();
    }

    /** All parts of an expression, itself first. */
    public static List<Expr> parts(Expr expr) {
        List<Expr> parts = new ArrayList<>();
        collect(expr, 0, parts);
        return parts;
    }

    /** Aliases and subqueries are written out wherever they are used, so a short query can stand for a huge one. */
    public static Expr checkSize(Expr expr) {
        parts(expr);
        return expr;
    }

    public static int cost(Expr expr) {
        int cost = 0;
        for (Expr part : parts(expr)) {
            cost += part instanceof Expr.Call call
                    ? call.function().cost()
                    : part.operands().isEmpty() ? 0 : 1;
            cost += part.type() == Type.STRING ? 4 : 0;
        }
        return cost;
    }

    /** Whether it is too cheap to be worth a branch, and counts no overflow or division by zero. */
    public static boolean isTrivial(Expr expr) {
        for (Expr part : parts(expr)) {
            boolean costly = part instanceof Expr.Call call
                    && (call.function().cost() > 4 || (call.function().canGiveNull() && !Facts.cannotFail(call)));
            if (costly || part.type() == Type.STRING) {
                return false;
            }
        }
        return true;
    }

    public static Expr isNotNull(Expr expr) {
        return Facts.of(expr).nullable()
                ? Expr.Special.of(Operator.NOT, Expr.Special.of(Operator.IS_NULL, expr))
                : Expr.Constant.TRUE;
    }

    /** The indexes of the columns that these expressions read. */
    public static BitSet columns(List<? extends Expr> exprs) {
        BitSet columns = new BitSet();
        for (Expr expr : exprs) {
            for (Expr part : parts(expr)) {
                if (part instanceof Expr.Input input) {
                    columns.set(input.index());
                }
            }
        }
        return columns;
    }

    /** The columns with indexes from {@code first} on. */
    public static List<Expr.Input> from(int first, List<Expr.Input> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).at(first + i))
                .toList();
    }

    /** The columns of a row that has another behind it. */
    public static List<Expr.Input> pair(List<Expr.Input> left, List<Expr.Input> right) {
        return concat(left, from(left.size(), right));
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static Expr nullOf(Expr value) {
        return new Expr.Constant(value.type(), null);
    }

    /** The value if the condition holds, and otherwise NULL. */
    public static Expr when(Expr condition, Expr value) {
        return Expr.Special.of(Operator.CASE, condition, value, nullOf(value));
    }

    public static Expr allOf(List<Expr> conditions) {
        return conditions.isEmpty() ? Expr.Constant.TRUE : new Expr.Special(Operator.AND, conditions);
    }

    public static int findOrAdd(List<Expr> values, Expr value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return values.indexOf(value);
    }

    public static Expr replaceLeaves(Expr expr, UnaryOperator<Expr> replacement) {
        if (expr.operands().isEmpty()) {
            return replacement.apply(expr);
        }
        List<Expr> operands = new ArrayList<>();
        for (Expr operand : expr.operands()) {
            operands.add(replaceLeaves(operand, replacement));
        }
        return withOperands(expr, operands);
    }

    /** Puts another expression wherever a part is equal to {@code target}. */
    public static Expr replace(Expr expr, Expr target, Expr other) {
        if (expr.equals(target) || expr.operands().isEmpty()) {
            return expr.equals(target) ? other : expr;
        }
        return withOperands(
                expr,
                expr.operands().stream()
                        .map(operand -> replace(operand, target, other))
                        .toList());
    }

    /** For an expression that has operands. */
    public static Expr withOperands(Expr expr, List<Expr> operands) {
        if (expr instanceof Expr.Stored stored) {
            return new Expr.Stored(operands.getFirst(), stored.column(), stored.slot());
        }
        return expr instanceof Expr.Call call
                ? new Expr.Call(call.function(), operands)
                : new Expr.Special(((Expr.Special) expr).operator(), operands);
    }

    private static void collect(Expr expr, int depth, List<Expr> parts) {
        if (parts.size() == QueryLimits.MAX_EXPRESSION_NODES || depth > 2 * QueryLimits.MAX_DEPTH) {
            throw new QueryException("with its aliases and subqueries written out, an expression has at most "
                    + (parts.size() == QueryLimits.MAX_EXPRESSION_NODES
                            ? QueryLimits.MAX_EXPRESSION_NODES + " parts"
                            : 2 * QueryLimits.MAX_DEPTH + " levels")
                    + "; simplify it");
        }
        parts.add(expr);
        for (Expr operand : expr.operands()) {
            collect(operand, depth + 1, parts);
        }
    }

    public static Schema schemaOf(List<Expr.Input> columns, int keyColumns) {
        return new Schema(columns.stream().map(Expr.Input::column).toList(), keyColumns);
    }
}
