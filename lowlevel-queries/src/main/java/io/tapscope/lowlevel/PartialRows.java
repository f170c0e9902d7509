package io.tapscope.lowlevel;

import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;

/** Rows of keys and states that a shared table has made for one node. Its size is that of the packets in them. */
public final class PartialRows implements Batch {
    final TupleBatch rows;
    private int packets;

    public PartialRows(Layout layout) {
        rows = new TupleBatch(layout);
    }

    public PartialRows of(long firstRow, int count, int packetCount) {
        rows.wrap(firstRow, count);
        packets = packetCount;
        return this;
    }

    @Override
    public int size() {
        return packets;
    }
}
