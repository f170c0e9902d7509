package io.tapscope.highlevel.join;

import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.Slot;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A column of each side of a join, whose unsigned ranks tell which rows can match. */
record PairedColumn(Slot leftSlot, RowOrder.Part left, RowOrder.Part right) {
    /** Null if the join has no such column. */
    static @Nullable PairedColumn of(JoinCode code, ToIntFunction<JoinCode.Side> column) {
        if (column.applyAsInt(code.left()) == JoinCode.ABSENT) {
            return null;
        }
        Slot left = new Layout(code.left().schema()).slot(column.applyAsInt(code.left()));
        Slot right = new Layout(code.right().schema()).slot(column.applyAsInt(code.right()));
        return new PairedColumn(left, RowOrder.Part.of(left, 0, false), RowOrder.Part.of(right, 0, false));
    }

    int compare(long rightRow, long leftRow) {
        return Long.compareUnsigned(right.rank(rightRow), left.rank(leftRow));
    }
}
