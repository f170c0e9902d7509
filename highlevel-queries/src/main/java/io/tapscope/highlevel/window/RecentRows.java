package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.RowQueue;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;

/** The rows of the time window that closed last. It steps at each end of a window for as long as it holds any. */
public final class RecentRows extends WindowStage implements Store {
    private final Hop hop;
    private final RowQueue rows;
    private final TupleBatch one;
    private final Lane nanos;
    private long nextEnd;

    public RecentRows(Schema schema, int nanosColumn, Hop hop, Allocator allocator) {
        Layout layout = new Layout(schema);
        this.hop = hop;
        rows = new RowQueue(layout, allocator);
        one = new TupleBatch(layout);
        nanos = layout.slot(nanosColumn).lane(0);
    }

    @Override
    void arrive(long row, long second) {
        if (lastEnd(row) >= second) {
            nextEnd = rows.isEmpty() ? second + hop.slide() : nextEnd;
            rows.compact(0);
            rows.add(one.wrap(row, 1));
            report(row, 1);
        }
    }

    @Override
    long dueSecond() {
        return rows.isEmpty() ? NEVER : nextEnd;
    }

    @Override
    void stepWhenDue() {
        while (!rows.isEmpty() && lastEnd(rows.oldest()) < nextEnd) {
            report(rows.remove(), -1);
        }
        nextEnd += hop.slide();
    }

    @Override
    void replay(Changes to) {
        for (int number = rows.head(); number < rows.end(); number++) {
            to.accept(rows.row(number), 1);
        }
    }

    @Override
    List<Store> stores() {
        return List.of(this);
    }

    @Override
    public void clear() {
        rows.free();
    }

    @Override
    public void copyTo(Store twin) {
        rows.forEachBatch(((RecentRows) twin).rows::add);
        ((RecentRows) twin).nextEnd = nextEnd;
    }

    private long lastEnd(long row) {
        return hop.lastEnd(nanos.read(row) / Moment.NANOS_PER_SECOND);
    }
}
