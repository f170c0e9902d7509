package io.tapscope.lowlevel;

import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.Batch;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Picks the packets that some queries still get while they are being shed. It belongs to one thread. */
public final class Gate {
    private final PacketBatch kept = new PacketBatch();
    private final int[] indexes = new int[Batch.CAPACITY];
    private final Picker picker;

    @FunctionalInterface
    private interface Picker {
        int pick(PacketBatch batch, int halvings, int[] indexes);
    }

    private Gate(Picker picker) {
        this.picker = picker;
    }

    public static Gate byPacket(RandomGenerator random) {
        return new Gate((batch, halvings, indexes) -> {
            int count = 0;
            for (int i = batch.from(); i < batch.to(); i++) {
                indexes[count] = i;
                count += Long.numberOfLeadingZeros(random.nextLong()) >= halvings ? 1 : 0;
            }
            return count;
        });
    }

    /** Gates with one seed keep the same flows, in both directions, and a smaller sample lies within a larger one. */
    public static Gate byFlow(boolean innermost, long seed) {
        int[] fields = Stream.of("srcIP", "srcPort", "destIP", "destPort")
                .map(Fields::named)
                .mapToInt(field -> (innermost ? Fields.deepest(field) : field).id())
                .toArray();
        return new Gate((batch, halvings, indexes) -> {
            long[][] source = batch.column(fields[0]);
            long[] sourcePort = batch.column(fields[1])[0];
            long[][] destination = batch.column(fields[2]);
            long[] destinationPort = batch.column(fields[3])[0];
            int count = 0;
            for (int i = batch.from(); i < batch.to(); i++) {
                long ends = hashOfEnd(source, sourcePort, i, seed) + hashOfEnd(destination, destinationPort, i, seed);
                indexes[count] = i;
                count += Long.numberOfLeadingZeros(Hashing.finish(Hashing.words(seed, seed, ends, 0))) >= halvings
                        ? 1
                        : 0;
            }
            return count;
        });
    }

    /** It keeps the packets that meet a condition, however much is to be shed. */
    public static Gate byValue(ConditionCode code, NodeContext context) {
        Evaluation evaluation = code.binder().apply(context.parameters(), context);
        return new Gate((batch, _, indexes) -> {
            for (int n = 0; n < batch.size(); n++) {
                indexes[n] = batch.from() + n;
            }
            evaluation.startBatch();
            return code.condition().filter(batch, indexes, batch.size(), evaluation);
        });
    }

    /** One in two to the power of {@code halvings}, valid until the next call. */
    public PacketBatch apply(PacketBatch batch, int halvings) {
        return kept.gather(batch, indexes, picker.pick(batch, halvings, indexes));
    }

    private static long hashOfEnd(long[][] address, long[] port, int i, long seed) {
        return Hashing.words(Hashing.words(seed, seed, address[1][i], address[2][i]), seed, port[i], 0);
    }
}
