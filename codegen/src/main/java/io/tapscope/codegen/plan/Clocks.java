package io.tapscope.codegen.plan;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions between a stream's clock and its ordered columns. */
public final class Clocks {
    private Clocks() {}

    /** What a column that drives the clock has reached, if 1 in it stands for so many nanoseconds. */
    public static Expr valueAt(Column column, long nanosPerUnit) {
        boolean falls = column.ordering().direction() < 0;
        // Rounded so that no value still to come lies beyond it.
        Expr nanos =
                falls ? Expr.Call.of("-", Expr.Constant.of(FeedSchema.LAST_CLOCK), Orderings.CLOCK) : Orderings.CLOCK;
        Expr units = nanosPerUnit == 1 ? nanos : Expr.Call.of("/", nanos, Expr.Constant.of(nanosPerUnit));
        units = falls && column.type() == Type.FLOAT ? Expr.Call.of("+", units, Expr.Constant.of(1)) : units;
        return column.type() == Type.INT ? units : Expr.Call.of(column.type().toString(), units);
    }

    /**
     * The clock that a value of a column with a declared order vouches for, as {@link #valueAt} reads it in units of 1.
     */
    public static Expr vouchedBy(Expr.Input column) {
        Expr whole = column.type() == Type.FLOAT ? Expr.Call.of("floor", column) : column;
        Expr value = Expr.Call.of("int", whole);
        Expr rising = column.ordering().direction() > 0
                ? value
                : Expr.Call.of("-", Expr.Constant.of(FeedSchema.LAST_CLOCK), value);
        return Expr.Call.of(
                "-", rising, Expr.Constant.of((long) Math.ceil(column.ordering().band())));
    }

    /** A clock before which an increasing function of it is below {@code value}; null if none can be told. */
    public static @Nullable Expr earliest(Expr ofClock, Expr value) {
        if (value.type() != Type.INT || !(ofClock instanceof Expr.Call call)) {
            return ofClock.equals(Orderings.CLOCK) && value.type() == Type.INT ? value : null;
        }
        Expr inner = call.operands().getFirst();
        Expr constant = call.operands().getLast();
        if (call.operands().size() != 2 || !Orderings.isConstant(constant)) {
            return null;
        }
        // Division truncates towards zero, so a negative number can be lower than its quotient suggests.
        Expr quotient = Facts.of(inner).lowest() >= 0 ? value : Expr.Call.of("-", value, Expr.Constant.of(1));
        return switch (call.function().name()) {
            case "+" -> earliest(inner, Expr.Call.of("-", value, constant));
            case "-" -> earliest(inner, Expr.Call.of("+", value, constant));
            case "/" -> Orderings.valueOf(constant) < 0 ? null : earliest(inner, Expr.Call.of("*", quotient, constant));
            case ">>" -> earliest(inner, Expr.Call.of("<<", value, constant));
            default -> null;
        };
    }

    /** The bound that holds for a column that takes its values from several. It is NULL while one of theirs is. */
    public static Expr slowest(List<Expr> bounds, int direction) {
        List<Expr> distinct = bounds.stream().distinct().toList();
        if (distinct.size() == 1) {
            return distinct.getFirst();
        }
        List<Expr> branches = new ArrayList<>();
        for (Expr bound : distinct) {
            Operator holds = direction > 0 ? Operator.AT_MOST : Operator.AT_LEAST;
            branches.add(Exprs.allOf(distinct.stream()
                    .<Expr>map(other -> Expr.Special.of(holds, bound, other))
                    .toList()));
            branches.add(bound);
        }
        branches.add(Exprs.nullOf(distinct.getFirst()));
        return Exprs.checkSize(new Expr.Special(Operator.CASE, branches));
    }

    /**
     * If none of these values follows the clock, but one has a declared order, gives the stream a clock that follows
     * that one. The columns keep their places.
     */
    public static Plan following(Plan plan, List<Expr> values) {
        if (values.stream().anyMatch(value -> Orderings.bound(value) != null)) {
            return plan;
        }
        for (Expr value : values) {
            BitSet columns = Exprs.columns(List.of(value));
            if (Orderings.of(value).isOrdered() && columns.cardinality() == 1) {
                return Plan.Reclock.of(plan, columns.nextSetBit(0));
            }
        }
        return plan;
    }
}
