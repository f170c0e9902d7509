package io.tapscope.lowlevel.shared;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.stream.IntStream;

/** The nodes of a family, and where a shard has what decides which of them get it. */
final class Recipients {
    final Audience<Delivery> audience;
    final Workload workload = new Workload();

    /** The numbers of the prefilter's words that a shard has, and their offsets in it. */
    final int[] words;

    final int[] wordOffsets;
    final Lane slice;
    private final Lane packets;

    Recipients(SharedCode.Family family, SharedNodes.Parts parts, NodeContext context) {
        Schema schema = family.shards().rows().output();
        Layout layout = new Layout(schema);
        words = family.shards().words().stream().mapToInt(Integer::intValue).toArray();
        wordOffsets = IntStream.range(0, words.length)
                .map(i -> layout.slot(1 + i).lane(0).offset())
                .toArray();
        slice = layout.slot(0).lane(0);
        packets = layout.slot(schema.keyColumns()).lane(0);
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

    /** Gives the chosen shards to the nodes that have a bit of the shards' word with this index. */
    void deliver(int word, int bit, TupleBatch shards, int[] chosen, int count) {
        long held = 0;
        for (int n = 0; n < count; n++) {
            held += packets.read(shards.row(chosen[n]));
        }
        List<Delivery> deliveries = audience.of(words[word], bit);
        for (int i = 0; i < deliveries.size(); i++) {
            deliveries.get(i).deliver(shards, chosen, count, held);
        }
        workload.deliveries += (Workload.CALL_COST + count) * deliveries.size();
        workload.matches += held * deliveries.size();
    }
}
