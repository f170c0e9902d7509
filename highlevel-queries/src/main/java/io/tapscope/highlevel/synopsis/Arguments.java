package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import java.util.List;

/** Reads and checks what several synopses take. */
final class Arguments {
    /** The counts of values are exact to this share of the total, so no smaller share can be told from none. */
    static final double LEAST_SHARE = 0.001;

    private Arguments() {}

    /** The second argument if there is a weight, and otherwise 1. A negative one counts as 0. */
    static long weight(RowView row, boolean weighted) {
        return weighted ? Math.max(0, row.getLane(1, 0)) : 1;
    }

    static int count(List<Object> arguments, int most, String what) {
        long count = (Long) arguments.getFirst();
        if (count < 1 || count > most) {
            throw new IllegalArgumentException("the number of " + what + " is from 1 to " + most);
        }
        return (int) count;
    }

    static double share(List<Object> arguments) {
        double share = (Double) arguments.getFirst();
        if (share < LEAST_SHARE || share > 1) {
            throw new IllegalArgumentException("a share is from " + LEAST_SHARE + " to 1, such as 0.05 for 5%");
        }
        return share;
    }

    static double rank(List<Object> arguments) {
        double rank = (Double) arguments.getFirst();
        if (rank < 0 || rank > 1) {
            throw new IllegalArgumentException("a quantile is from 0 to 1, such as 0.95");
        }
        return rank;
    }
}
