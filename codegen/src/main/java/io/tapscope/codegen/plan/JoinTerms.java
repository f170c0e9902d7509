package io.tapscope.codegen.plan;

import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join's conditions say about where a left row's partners are. The conditions themselves are still tested.
 *
 * @param until the right value is at most the left one, and follows the clock
 * @param since the right value is at least the left one, which follows the clock
 */
public record JoinTerms(
        List<Pair> keys, @Nullable Pair until, @Nullable Pair since) {
    /** A value of each side, of one type. Each is in terms of its own side's columns. */
    public record Pair(Expr left, Expr right) {
        boolean bothFollowClock() {
            return Orderings.bound(left) != null && Orderings.bound(right) != null;
        }
    }

    public static JoinTerms of(List<Expr> conditions, int leftColumns) {
        List<Pair> keys = new ArrayList<>();
        List<Pair> untils = new ArrayList<>();
        List<Pair> sinces = new ArrayList<>();
        for (Comparison comparison : comparisons(conditions, leftColumns)) {
            if (comparison.atMost && comparison.atLeast) {
                keys.add(comparison.pair);
            }
            Pair pair = comparison.pair;
            boolean falls = Orderings.of(pair.left).direction()
                            + Orderings.of(pair.right).direction()
                    < 0;
            if (falls && pair.left.type() != Type.ULLONG) {
                pair = new Pair(Expr.Call.of("-", pair.left), Expr.Call.of("-", pair.right));
            }
            if ((falls ? comparison.atLeast : comparison.atMost) && rises(pair.right)) {
                untils.add(pair);
            }
            if ((falls ? comparison.atMost : comparison.atLeast) && rises(pair.left)) {
                sinces.add(pair);
            }
        }
        return new JoinTerms(keys, best(untils), best(sinces));
    }

    /** Each value of one side that is compared with a value of the other. */
    public static List<Pair> compared(List<Expr> conditions, int leftColumns) {
        return comparisons(conditions, leftColumns).stream()
                .map(Comparison::pair)
                .toList();
    }

    /** Whether an expression reads columns of the left side alone, or of none. */
    public static boolean isLeft(Expr expr, int leftColumns) {
        return Exprs.columns(List.of(expr)).length() <= leftColumns;
    }

    /** Whether it reads no column of the left side. */
    public static boolean isRight(Expr expr, int leftColumns) {
        return Exprs.columns(List.of(expr)).get(0, leftColumns).isEmpty();
    }

    /** An expression over the right side, in terms of that side's own columns. */
    public static Expr ofRight(Expr expr, int leftColumns) {
        return Exprs.replaceLeaves(
                expr, leaf -> leaf instanceof Expr.Input input ? input.at(input.index() - leftColumns) : leaf);
    }

    /** Whether the rows of both sides go as time passes. */
    public boolean isBounded() {
        return until != null && since != null && until.bothFollowClock() && since.bothFollowClock();
    }

    /** The right value is at most the left one, at least that, or both. */
    private record Comparison(Pair pair, boolean atMost, boolean atLeast) {}

    private static boolean rises(Expr value) {
        return Orderings.bound(value) != null && Orderings.of(value).direction() > 0;
    }

    private static @Nullable Pair best(List<Pair> pairs) {
        return pairs.stream()
                .filter(Pair::bothFollowClock)
                .findFirst()
                .orElse(pairs.isEmpty() ? null : pairs.getFirst());
    }

    private static List<Comparison> comparisons(List<Expr> conditions, int leftColumns) {
        List<Comparison> found = new ArrayList<>();
        for (Expr condition : conditions) {
            if (condition instanceof Expr.Special test && test.operands().size() == 2) {
                Expr a = test.operands().getFirst();
                Expr b = test.operands().getLast();
                switch (test.operator()) {
                    case EQUAL -> compare(a, b, true, leftColumns, found);
                    case LESS, AT_MOST -> compare(a, b, false, leftColumns, found);
                    case GREATER, AT_LEAST -> compare(b, a, false, leftColumns, found);
                    default -> {}
                }
            }
        }
        return found;
    }

    /** Notes that {@code low <= high} or, if they are {@code equal}, that. A difference is taken apart. */
    private static void compare(Expr low, Expr high, boolean equal, int leftColumns, List<Comparison> found) {
        if (Orderings.isConstant(high) && isCall(low, "abs", 1) && !equal) {
            compare(low.operands().getFirst(), high, false, leftColumns, found);
            compare(Expr.Call.of("-", high), low.operands().getFirst(), false, leftColumns, found);
        } else if (Orderings.isConstant(high) && isCall(low, "-", 2) && high.type() == Type.INT) {
            compare(
                    low.operands().getFirst(),
                    Expr.Call.of("+", low.operands().getLast(), high),
                    equal,
                    leftColumns,
                    found);
        } else if (Orderings.isConstant(low) && isCall(high, "-", 2) && low.type() == Type.INT) {
            compare(
                    Expr.Call.of("+", high.operands().getLast(), low),
                    high.operands().getFirst(),
                    equal,
                    leftColumns,
                    found);
        } else if (!Orderings.isConstant(low) && !Orderings.isConstant(high)) {
            boolean lowIsRight = isRight(low, leftColumns) && isLeft(high, leftColumns);
            if (lowIsRight || (isLeft(low, leftColumns) && isRight(high, leftColumns))) {
                Expr left = lowIsRight ? high : low;
                Expr right = ofRight(lowIsRight ? low : high, leftColumns);
                Pair pair = left.type() == right.type() ? new Pair(left, right) : mixed(left, right, equal);
                if (pair != null) {
                    found.add(new Comparison(pair, equal || lowIsRight, equal || !lowIsRight));
                }
            }
        }
    }

    /** An int and a ullong. A negative int equals none of those. */
    private static @Nullable Pair mixed(Expr left, Expr right, boolean equal) {
        Expr signed = left.type() == Type.INT ? left : right;
        Expr cast = Expr.Call.of("ullong", signed);
        if (Facts.of(signed).lowest() < 0) {
            if (!equal) {
                return null;
            }
            cast = Exprs.when(Expr.Special.of(Operator.AT_LEAST, signed, Expr.Constant.of(0)), cast);
        }
        return left.type() == Type.INT ? new Pair(cast, right) : new Pair(left, cast);
    }

    private static boolean isCall(Expr expr, String name, int operands) {
        return expr instanceof Expr.Call call
                && call.type() == Type.INT
                && call.function().name().equals(name)
                && call.operands().size() == operands;
    }
}
