package io.tapscope.lowlevel.shared;

/** What a shared table has done, from which follows whether it pays. Costs are in updates of a node's own table. */
final class Workload {
    static final long CALL_COST = 10;

    private static final long FEWEST_PACKETS = 1 << 16;
    private static final double SHARED_UPDATE_COST = 1.5;
    private static final double MERGE_COST = 0.3;

    /** Those that passed any predicate. */
    long packets;

    /** Shards that were merged into totals. */
    long merges;

    /** The cost of the shards and totals that nodes were given. */
    long deliveries;

    /** The packets in those shards, which the nodes would have merged on their own. */
    long matches;

    /** In how many calls they would have, at least. */
    long calls;

    /**
     * Starts a new measurement if this one is long enough to tell.
     *
     * @param parts among how many tables the work could be divided instead
     */
    boolean showsLoss(int parts) {
        if (packets < FEWEST_PACKETS) {
            return false;
        }
        double shared = SHARED_UPDATE_COST * packets + MERGE_COST * merges + deliveries;
        double alone = matches + CALL_COST * calls;
        double divided = SHARED_UPDATE_COST * packets * parts;
        packets = 0;
        merges = 0;
        deliveries = 0;
        matches = 0;
        calls = 0;
        return shared > Math.min(alone, divided);
    }
}
