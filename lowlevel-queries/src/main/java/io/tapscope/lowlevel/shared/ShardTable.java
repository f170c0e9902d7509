package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.lowlevel.PartialTable;
import io.tapscope.registry.kernel.Chosen;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One table for many aggregations, after Krishnamurthy, Wu and Franklin, "On-the-fly sharing for streamed aggregation".
 * A packet updates one <em>shard</em>: its slice of time, the set of predicates that it passes, and its keys. Before a
 * window closes, each node gets the shards that have its bit, and merges them as it would packets.
 */
final class ShardTable {
    /** So that the packets of one delivery can be counted in an int. */
    private static final long MOST_HELD_PACKETS = 1 << 30;

    final Workload workload = new Workload();

    private final Prefilter prefilter;
    private final Audience<Delivery> audience;
    private final Selection projection;
    private final PartialTable table;
    private final Slices slices;
    private final int[] words;
    private final int[] wordOffsets;
    private final Lane second;
    private final Lane count;
    private final Chosen chosen = new Chosen();
    private final Matches matches;
    private final Consumer<TupleBatch> distribute = this::distribute;
    private final int[] selected = new int[Batch.CAPACITY];
    private final long[] bits = new long[Batch.CAPACITY];
    private final long[] shardSlices = new long[Batch.CAPACITY];
    private final long[] shardPackets = new long[Batch.CAPACITY];
    private long heldPackets;
    private long clockSlice = -1;

    ShardTable(SharedCode.Family family, long maxBytes, SharedNodes.Parts parts, NodeContext context) {
        SharedCode.Shards shards = family.shards();
        Schema schema = shards.rows().output();
        Layout layout = new Layout(schema);
        prefilter = parts.prefilter();
        matches = parts.matches();
        projection = new Selection(shards.rows(), context);
        table = new PartialTable(
                schema, shards.grouper(), Integer.MAX_VALUE, maxBytes, context.allocator(), this::flush);
        slices = new Slices(family.recipients(), context);
        words = shards.words();
        wordOffsets = IntStream.range(0, words.length)
                .map(i -> layout.slot(1 + i).lane(0).offset())
                .toArray();
        second = layout.slot(0).lane(0);
        count = layout.slot(schema.keyColumns()).lane(0);
        int widest = family.recipients().stream()
                .mapToInt(recipient -> new Layout(recipient.schema()).rowBytes())
                .max()
                .orElseThrow();
        long scratch = context.allocator().allocate((long) widest * Batch.CAPACITY);
        audience = new Audience<>(parts.code());
        for (SharedCode.Recipient recipient : family.recipients()) {
            audience.add(
                    parts.code().members().get(recipient.member()).predicate(),
                    new Delivery(recipient, layout, parts.nodes().get(recipient.member()), scratch, context));
        }
    }

    /** The prefilter must have run over the batch, and no packet may be late. */
    void accept(PacketBatch batch) {
        int size = prefilter.select(audience.predicates, batch.from(), batch.to(), bits, selected);
        if (!projection.run(chosen.of(batch, selected, size, 0))) {
            return;
        }
        TupleBatch rows = projection.result(0);
        writeSlices(rows);
        for (int i = 0; i < words.length; i++) {
            long any = writeBits(rows, wordOffsets[i], prefilter.passed[words[i]], audience.predicates[words[i]]);
            workload.calls += Long.bitCount(any);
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
        workload.packets += heldPackets;
        heldPackets = 0;
        table.flush(distribute);
    }

    private void writeSlices(TupleBatch rows) {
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

    private void distribute(TupleBatch shards) {
        for (int i = 0; i < shards.size(); i++) {
            shardSlices[i] = second.read(shards.row(i));
            shardPackets[i] = count.read(shards.row(i));
        }
        for (int word = 0; word < words.length; word++) {
            for (int i = 0; i < shards.size(); i++) {
                bits[i] = Memory.word(shards.row(i) + wordOffsets[word]);
            }
            for (long left = matches.list(bits, -1L, 0, shards.size()); left != 0; left &= left - 1) {
                int bit = Long.numberOfTrailingZeros(left);
                deliver(shards, audience.of(words[word], bit), matches.rows[bit], matches.counts[bit]);
            }
        }
    }

    private void deliver(TupleBatch shards, List<Delivery> deliveries, int[] rows, int size) {
        long packets = 0;
        for (int n = 0; n < size; n++) {
            packets += shardPackets[rows[n]];
        }
        for (int i = 0; i < deliveries.size(); i++) {
            deliveries.get(i).deliver(shards, shardSlices, rows, size, packets);
        }
        workload.deliveries += (long) size * deliveries.size();
        workload.matches += packets * deliveries.size();
    }
}
