package io.tapscope.codegen.plan;

import io.tapscope.highlevel.window.Hop;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.math.BigInteger;
import java.util.List;

/** The arithmetic of time windows, as expressions. Times are seconds, and not negative. */
public final class WindowTimes {
    public static final String START = "window_start";
    public static final String END = "window_end";
    public static final long NANOS_PER_SECOND = 1_000_000_000;

    /** Those of a packet's time, and one more for a window that ends after the last. */
    private static final int END_BITS = 35;

    private WindowTimes() {}

    public static boolean isColumn(String name) {
        return name.equalsIgnoreCase(START) || name.equalsIgnoreCase(END);
    }

    public static Expr.Input endColumn(int index, Expr ofClock) {
        return new Expr.Input(index, new Column(END, Type.INT, false, END_BITS, Ordering.INCREASING), ofClock, true);
    }

    /** That a time is one that a packet could have. */
    public static List<Expr> isValid(Expr time) {
        Facts facts = Facts.of(time);
        Expr limit = Expr.Constant.of(1L << (END_BITS - 1));
        return facts.lowest() >= 0 && facts.highest() >>> (END_BITS - 1) == 0
                ? facts.nullable() ? List.of(Exprs.isNotNull(time)) : List.of()
                : List.of(
                        Expr.Special.of(Operator.AT_LEAST, time, Expr.Constant.of(0)),
                        Expr.Special.of(Operator.LESS, time, limit));
    }

    /** The end of the first window that is still open at a time. */
    public static Expr firstEnd(Expr time, long slide) {
        return times(plus(over(time, slide), 1), slide);
    }

    /** The end of the first window that starts after a time. */
    public static Expr endAfterLast(Expr time, Hop hop) {
        return firstEnd(plus(time, hop.range()), hop.slide());
    }

    /**
     * The keys that cut time into slices, of which every window is a whole number. Paired slices are cut where windows
     * end and where they start, and panes at the greatest common divisor (Krishnamurthy, Wu and Franklin, 2006).
     */
    public static List<Expr> cuts(Expr time, Hop hop, boolean paned) {
        return paned || hop.range() % hop.slide() == 0
                ? List.of(over(time, pane(hop)))
                : List.of(over(time, hop.slide()), over(plus(time, hop.range()), hop.slide()));
    }

    /** The first second of the slice with these {@link #cuts}. */
    public static Expr sliceStart(List<? extends Expr> cuts, Hop hop) {
        if (cuts.size() == 1) {
            return times(cuts.getFirst(), pane(hop));
        }
        Expr lastEnd = times(cuts.getFirst(), hop.slide());
        Expr lastStart = minus(times(cuts.getLast(), hop.slide()), hop.range());
        return Expr.Special.of(Operator.CASE, Expr.Special.of(Operator.LESS, lastEnd, lastStart), lastStart, lastEnd);
    }

    public static Expr plus(Expr value, long amount) {
        return Expr.Call.of("+", value, Expr.Constant.of(amount));
    }

    public static Expr minus(Expr value, long amount) {
        return Expr.Call.of("-", value, Expr.Constant.of(amount));
    }

    public static Expr times(Expr value, long factor) {
        return factor == 1 ? value : Expr.Call.of("*", value, Expr.Constant.of(factor));
    }

    public static Expr over(Expr value, long divisor) {
        return divisor == 1 ? value : Expr.Call.of("/", value, Expr.Constant.of(divisor));
    }

    private static long pane(Hop hop) {
        return BigInteger.valueOf(hop.range())
                .gcd(BigInteger.valueOf(hop.slide()))
                .longValue();
    }
}
