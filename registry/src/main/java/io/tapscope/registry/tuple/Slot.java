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
}
