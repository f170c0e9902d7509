package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.lowlevel.PartialTable;
import io.tapscope.registry.kernel.Chosen;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;

/**
 * One table for many aggregations, after Krishnamurthy, Wu and Franklin, "On-the-fly sharing for streamed aggregation".
 * A packet updates one <em>shard</em>: its slice of time, the set of predicates that it passes, and its keys. Before a
 * window closes, each node gets the shards that have its bit, and merges them as it would packets.
 */
final class ShardTable {
    /** So that the packets of one delivery can be counted in an int. */
    private static final long MOST_HELD_PACKETS = 1 << 30;

    private final Prefilter prefilter;
    private final Recipients recipients;
    private final Distribution distribution;
    private final Selection projection;
    private final PartialTable table;
    private final Slices slices;
    private final Chosen chosen = new Chosen();
    private final int[] selected = new int[Batch.CAPACITY];
    private final long[] scratch = new long[Batch.CAPACITY];
    private long heldPackets;
    private long clockSlice = -1;

    ShardTable(SharedCode.Family family, long maxBytes, SharedNodes.Parts parts, NodeContext context) {
        SharedCode.Shards shards = family.shards();
        Schema schema = shards.rows().output();
        prefilter = parts.prefilter();
        recipients = new Recipients(family, parts, context);
        distribution = schema.keyColumns() == 1 + shards.words().size()
                ? new Totals(shards, recipients, context.allocator())
                : Distribution.byShard(recipients, parts.matches());
        projection = new Selection(shards.rows(), context);
        table = new PartialTable(
                schema, shards.grouper(), Integer.MAX_VALUE, maxBytes, context.allocator(), this::flush);
        slices = new Slices(family.recipients(), context);
    }

    Workload workload() {
        return recipients.workload;
    }

    /** The prefilter must have run over the batch, and no packet may be late. */
    void accept(PacketBatch batch) {
        long[] wanted = recipients.audience.predicates;
        int size = prefilter.select(wanted, batch.from(), batch.to(), scratch, selected);
        if (!projection.run(chosen.of(batch, selected, size, 0))) {
            return;
        }
        TupleBatch rows = projection.result(0);
        writeSlices(rows);
        for (int i = 0; i < recipients.words.length; i++) {
            int word = recipients.words[i];
            workload().calls +=
                    Long.bitCount(writeBits(rows, recipients.wordOffsets[i], prefilter.passed[word], wanted[word]));
        }
        table.merge(rows);
        heldPackets += size;
        if (heldPackets > MOST_HELD_PACKETS) {
            flush();
        }
    }

    /** Comes before the nodes hear of the heartbeat. */
    void advance(long clockNanos) {
        long slice = slices.nameOf(clockNanos / Slices.SECOND);
        if (slice != clockSlice) {
            clockSlice = slice;
            flush();
        }
    }

    void flush() {
        workload().packets += heldPackets;
        heldPackets = 0;
        table.flush(distribution);
        distribution.finish();
    }

    private void writeSlices(TupleBatch rows) {
        Lane second = recipients.slice;
        long last = -1;
        long change = 0;
        for (int n = 0; n < rows.size(); n++) {
            long word = rows.row(n) + second.offset();
            long own = second.read(rows.row(n));
            if (own != last) {
                last = own;
                change = (own ^ slices.nameOf(own)) << second.shift();
            }
            Memory.putWord(word, Memory.word(word) ^ change);
        }
    }

    private long writeBits(TupleBatch rows, int offset, long[] passed, long wanted) {
        long any = 0;
        for (int n = 0; n < rows.size(); n++) {
            long own = passed[selected[n]] & wanted;
            Memory.putWord(rows.row(n) + offset, own);
            any |= own;
        }
        return any;
    }
}
