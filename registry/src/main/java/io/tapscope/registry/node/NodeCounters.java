package io.tapscope.registry.node;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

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

    /** Packets that reached a low-level node in the shards of a shared table. */
    public long shared;

    /** Times that a condition moved ahead of another. */
    public long reorderings;

    /** Packets that a low-level node was not shown, because the machine could not keep up. */
    public long shed;

    public long overflows;
    public long divisionsByZero;

    /** Connections, datagrams and the like that a decoder dropped for lack of room. */
    public long givenUp;

    /** What was written to spill files, also while merging them. */
    public long spilledBytes;

    private final Map<String, long[]> malformed = new ConcurrentHashMap<>();

    /** The counter of the messages that could not be decoded for a reason. */
    public long[] malformed(String reason) {
        return malformed.computeIfAbsent(reason, _ -> new long[1]);
    }

    public SortedMap<String, Long> malformed() {
        SortedMap<String, Long> counts = new TreeMap<>();
        malformed.forEach((reason, count) -> counts.put(reason, count[0]));
        return counts;
    }

    public void add(NodeCounters other) {
        givenUp += other.givenUp;
        other.malformed.forEach((reason, count) -> malformed(reason)[0] += count[0]);
        spilledBytes += other.spilledBytes;
        shared += other.shared;
        reorderings += other.reorderings;
        shed += other.shed;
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
