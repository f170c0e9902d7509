package io.tapscope.highlevel;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.plugin.ObjectGrouper;
import io.tapscope.registry.spill.Reducer;

/** Merges the parts of a group that were spilled at different times. */
public final class GroupReducer implements Reducer {
    private final Grouper grouper;
    private final boolean needsOrder;

    /** The grouper's objects count as state of {@code holder} from now on, since spilling frees them. */
    public GroupReducer(Grouper grouper, Allocator holder) {
        this.grouper = grouper;
        needsOrder = grouper instanceof ObjectGrouper objects && objects.needsOrder();
        if (grouper instanceof ObjectGrouper objects) {
            objects.chargeTo(holder);
        }
    }

    @Override
    public boolean absorb(long last, long row, StringArena strings) {
        if (last == 0 || !grouper.sameKey(last, row)) {
            return false;
        }
        grouper.combine(last, row, strings);
        return true;
    }

    @Override
    public void seal(long row, StringArena strings, boolean finished) {
        grouper.seal(row, strings, finished);
    }

    @Override
    public boolean needsOrder() {
        return needsOrder;
    }
}
