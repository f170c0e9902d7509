package io.tapscope.registry.type;

import java.math.BigDecimal;
import java.util.List;

/**
 * How a column moves along its stream. Windows close on ordered columns.
 *
 * @param direction 1 if it increases, -1 if it decreases, and 0 if it has no order
 * @param strict whether no value repeats
 * @param band how far a value may lie behind an earlier one; infinite if that is bounded by an unknown amount
 * @param group if it is not empty, the order holds only among rows that agree in these columns
 */
public record Ordering(int direction, boolean strict, double band, List<String> group) {
    public static final Ordering NONE = new Ordering(0, false, 0, List.of());
    public static final Ordering INCREASING = new Ordering(1, false, 0, List.of());

    /** Whether the order holds for the whole stream, at least within a band. */
    public boolean isOrdered() {
        return direction != 0 && group.isEmpty();
    }

    /** Whether the rows come sorted by the column. */
    public boolean isSorted() {
        return isOrdered() && band == 0;
    }

    public Ordering reversed() {
        return new Ordering(-direction, strict, band, group);
    }

    public Ordering withStrict(boolean noRepeats) {
        return new Ordering(direction, noRepeats && direction != 0 && band == 0, band, group);
    }

    public Ordering withBand(double width) {
        return direction == 0 ? NONE : new Ordering(direction, strict && width == 0, width, group);
    }

    public Ordering inGroup(List<String> columns) {
        return direction == 0 ? NONE : new Ordering(direction, strict, band, List.copyOf(columns));
    }

    @Override
    public String toString() {
        String width = Double.isFinite(band)
                ? "(" + BigDecimal.valueOf(band).stripTrailingZeros().toPlainString() + ")"
                : "";
        return direction == 0
                ? "unordered"
                : (strict ? "strictly " : "")
                        + (band == 0 ? "" : "banded" + width + " ")
                        + (direction > 0 ? "increasing" : "decreasing")
                        + (group.isEmpty() ? "" : " in group (" + String.join(", ", group) + ")");
    }
}
