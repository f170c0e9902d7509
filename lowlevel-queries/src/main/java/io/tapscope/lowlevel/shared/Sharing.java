package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Allocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A family of aggregations, and whether they share a table at present. One that does not pay gives way to its smaller
 * families, and is tried again after twice as long each time. Partial aggregates merge in any grouping, so no change of
 * mind shows in the rows.
 */
final class Sharing implements AutoCloseable {
    private static final long FIRST_REST_PACKETS = 1 << 22;
    private static final int MOST_DOUBLINGS = 8;

    private final SharedCode.Family family;
    private final SharedNodes.Parts shared;
    private final int partCount;
    private final List<Sharing> parts = new ArrayList<>();
    private final Allocator allocator;
    private @Nullable ShardTable table;
    private long restPackets;
    private int losses;

    Sharing(SharedCode.Family family, SharedNodes.Parts shared) {
        this.family = family;
        this.shared = shared;
        allocator = new Allocator(shared.budget());
        partCount = family.recipients().size()
                - family.parts().stream()
                        .mapToInt(part -> part.recipients().size() - 1)
                        .sum();
        share();
    }

    /** Says whether the nodes that it {@link #serves} have changed since it was last asked. */
    boolean review() {
        if (table != null && table.workload().showsLoss(partCount)) {
            flush();
            close();
            family.parts().forEach(part -> parts.add(new Sharing(part, shared)));
            restPackets = FIRST_REST_PACKETS << Math.min(losses++, MOST_DOUBLINGS);
            return true;
        }
        if (table == null && restPackets <= 0) {
            flush();
            close();
            share();
            return true;
        }
        boolean changed = false;
        for (int i = 0; i < parts.size(); i++) {
            changed |= parts.get(i).review();
        }
        return changed;
    }

    /** Adds the members that get their rows from a shared table. */
    void serves(BitSet members) {
        if (table != null) {
            family.recipients().forEach(recipient -> members.set(recipient.member()));
        }
        parts.forEach(part -> part.serves(members));
    }

    void accept(PacketBatch batch) {
        restPackets -= batch.size();
        if (table != null) {
            table.accept(batch);
        }
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).accept(batch);
        }
    }

    void advance(long clockNanos) {
        if (table != null) {
            table.advance(clockNanos);
        }
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).advance(clockNanos);
        }
    }

    void flush() {
        if (table != null) {
            table.flush();
        }
        parts.forEach(Sharing::flush);
    }

    @Override
    public void close() {
        parts.forEach(Sharing::close);
        parts.clear();
        table = null;
        allocator.close();
    }

    private void share() {
        table = new ShardTable(family, shared.tableBytes().applyAsLong(family), shared, shared.contextOf(allocator));
    }
}
