package io.tapscope.registry.tuple;

import io.tapscope.registry.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one column lies in a row. All lanes of a NULL are zero, so equal keys are equal words.
 *
 * @param presence a lane that is zero for NULL; null if the column cannot be NULL
 */
public record Slot(Type type, @Nullable Lane presence, List<Lane> lanes) {
    public Lane lane(int index) {
        return lanes.get(index);
    }

    public boolean isNull(long row) {
        return presence != null && presence.read(row) == 0;
    }

    /** Makes the value NULL or, if it cannot be, zero. */
    public void clear(long row) {
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).overwrite(row, 0);
        }
        if (presence != null) {
            presence.overwrite(row, 0);
        }
    }

    /** Replaces the value with that of a column of the same type. A string stays where it is. */
    public void copy(long row, Slot source, long sourceRow) {
        if (presence != null) {
            presence.overwrite(row, source.isNull(sourceRow) ? 0 : 1);
        }
        for (int i = 0; i < lanes.size(); i++) {
            lane(i).overwrite(row, source.lane(i).read(sourceRow));
        }
    }

    /** Replaces a value that is not an address. A string still needs its length. */
    public void set(long row, long value) {
        lane(0).overwrite(row, value);
        if (presence != null) {
            presence.overwrite(row, 1);
        }
    }
}
