package io.tapscope.highlevel;

import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.tuple.RowOrder;

/** Discards the sorted rows of each window that come after its first so many. */
final class WindowLimit implements Reducer {
    private final RowOrder windowOrder;
    private final long wantedPerWindow;
    private long rank;

    WindowLimit(RowOrder windowOrder, long wantedPerWindow) {
        this.windowOrder = windowOrder;
        this.wantedPerWindow = wantedPerWindow;
    }

    @Override
    public boolean absorb(long last, long row, StringArena strings) {
        boolean sameWindow = last != 0 && windowOrder.compare(last, row) == 0;
        rank = sameWindow ? rank + 1 : 1;
        return rank > wantedPerWindow;
    }
}
