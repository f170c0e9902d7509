package io.tapscope.highlevel.join;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.spill.Overflow;
import io.tapscope.registry.spill.Reducer;
import io.tapscope.registry.spill.SortedRun;
import io.tapscope.registry.spill.SortedRuns;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.spill.Zones;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.SortKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The right rows of a join that did not fit in memory, and are older than all that did. Each run is sorted by the hash
 * of the keys, and within one hash by arrival.
 */
final class RightRuns {
    final SortedRuns runs;
    final SpillFile file;

    private final RightRows resident;
    private final Overflow overflow;
    private final JoinCode.Side side;
    private final List<Integer> zoned;
    private final long latestRow;

    /** The resident rows are none so far, and have an {@link Allocator#elastic elastic} allocator. */
    RightRuns(JoinCode.Side side, RightRows resident, SpillFile file) {
        RowStore rows = resident.queue.rows();
        zoned = Stream.of(side.hash(), side.until(), side.since())
                .filter(column -> column != JoinCode.ABSENT)
                .toList();
        this.resident = resident;
        this.side = side;
        this.file = file;
        runs = new SortedRuns(
                new SortedRuns.Shape(
                        side.schema(),
                        side.byHash(),
                        zoned.stream().map(RightRuns::ascending).toList(),
                        Reducer.NONE),
                SortedRuns.LEAST_FAN_IN,
                file,
                rows.allocator());
        latestRow = rows.allocator().allocate(rows.layout().rowBytes());
        overflow = new Overflow(rows, runs);
    }

    /** Spills the resident rows unless the budget has room for them and, if {@code grows}, for another batch. */
    void spillIfCramped(boolean grows) {
        if (overflow.isCramped(grows ? resident.growthBytes() : 0)) {
            overflow.spill(resident.queue.head());
            resident.free();
        }
    }

    /** Discards the runs whose rows have all expired. It reads nothing. */
    void expire(Windows expired) {
        if (side.since() != JoinCode.ABSENT && !runs.isEmpty()) {
            runs.discard(run -> {
                Zones since = requireNonNull(zones(run, side.since()));
                since.write(since.greatest(), latestRow);
                return expired.isClosed(latestRow);
            });
        }
    }

    /** Null for {@link JoinCode#ABSENT}. */
    @Nullable
    Zones zones(SortedRun run, int column) {
        return column == JoinCode.ABSENT ? null : run.zones().get(zoned.indexOf(column));
    }

    private static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }
}
