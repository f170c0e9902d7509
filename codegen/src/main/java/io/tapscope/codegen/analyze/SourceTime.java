package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.WindowTimes;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The column by which a source's rows fall into windows.
 *
 * @param value the column, as an int
 */
record SourceTime(Expr.Input column, Expr value, long unitsPerSecond) {
    private static final List<String> PREFERRED = List.of("time", WindowTimes.END, "timestamp");
    private static final List<Long> UNITS_PER_SECOND = List.of(1L, 1000L, 1_000_000L, WindowTimes.NANOS_PER_SECOND);

    /** The columns that increase with the clock, in seconds or a finer unit; those with the usual names first. */
    static List<SourceTime> candidates(Relation relation) {
        boolean hasOwnClock = Lineage.steps(relation.plan()).stream().anyMatch(Plan.Reclock.class::isInstance);
        List<Expr.Input> columns = relation.plan().outputs();
        List<SourceTime> found = new ArrayList<>();
        for (Relation.Binding binding : relation.bindings()) {
            Expr.Input column = columns.get(binding.index());
            long units = column.ofClock() != null
                            && column.ordering().direction() > 0
                            && column.type().isNumber()
                    ? unitsPerSecond(column, hasOwnClock)
                    : 0;
            if (units > 0) {
                Expr whole = column.type() == Type.FLOAT ? Expr.Call.of("floor", column) : column;
                found.add(new SourceTime(column, whole.type() == Type.INT ? whole : Expr.Call.of("int", whole), units));
            }
        }
        found.sort(Comparator.comparingInt(
                time -> Math.floorMod(PREFERRED.indexOf(nameOf(time.column)), PREFERRED.size() + 1)));
        return found;
    }

    static QueryException missing(Span span) {
        return new QueryException(
                span,
                "this window needs a time, and its source has no increasing column in seconds or a finer unit;"
                        + " select one there, such as time or tb * 60 AS time, or declare one in a feed's schema");
    }

    Expr seconds() {
        return WindowTimes.over(value, unitsPerSecond);
    }

    /** 0 if it is no time. Where the column's pace against real time is not known, its name must say. */
    private static long unitsPerSecond(Expr.Input column, boolean hasOwnClock) {
        double pace = Orderings.slope(requireNonNull(column.ofClock())) * WindowTimes.NANOS_PER_SECOND;
        if (hasOwnClock || Double.isNaN(pace)) {
            return nameOf(column).equals("timestamp")
                    ? WindowTimes.NANOS_PER_SECOND
                    : PREFERRED.contains(nameOf(column)) ? 1 : 0;
        }
        return UNITS_PER_SECOND.stream()
                .filter(units -> Math.abs(pace / (double) units - 1) < 1e-6)
                .findFirst()
                .orElse(0L);
    }

    private static String nameOf(Expr.Input column) {
        return column.name().toLowerCase(Locale.ROOT);
    }
}
