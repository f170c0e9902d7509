package io.tapscope.registry.node;

/** What one instance of a node has done. Its thread writes these; others read them once it has ended. */
public final class NodeCounters {
    public long rowsIn;
    public long rowsOut;

    /** Partial aggregates sent up early because the low-level table was full. */
    public long evictions;

    /** Rows left out because their window had closed. */
    public long late;

    /** Times that the clock stepped back into a closed window, which then reports again. */
    public long reopenings;

    public long overflows;
    public long divisionsByZero;

    public void add(NodeCounters other) {
        rowsIn += other.rowsIn;
        rowsOut += other.rowsOut;
        evictions += other.evictions;
        late += other.late;
        reopenings += other.reopenings;
        overflows += other.overflows;
        divisionsByZero += other.divisionsByZero;
    }
}
