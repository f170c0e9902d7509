package io.tapscope.registry.node;

/** What one instance of a node has done. Its thread writes these, and others may read a slightly old value. */
public final class NodeCounters {
    public long rowsIn;
    public long rowsOut;

    /** Partial aggregates sent up early because the low-level table was full. */
    public long evictions;

    /** Rows left out because their window had closed. */
    public long late;

    /** Times that the clock stepped back into a closed window, which then reports again. */
    public long reopenings;

    /** Packets whose rows were discarded because the high level was too far behind. */
    public long ringDrops;

    public long overflows;
    public long divisionsByZero;

    public void add(NodeCounters other) {
        rowsIn += other.rowsIn;
        rowsOut += other.rowsOut;
        evictions += other.evictions;
        late += other.late;
        ringDrops += other.ringDrops;
        reopenings += other.reopenings;
        overflows += other.overflows;
        divisionsByZero += other.divisionsByZero;
    }
}
