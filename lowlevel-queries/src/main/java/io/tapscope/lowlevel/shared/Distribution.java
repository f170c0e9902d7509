package io.tapscope.lowlevel.shared;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/** Takes the shards of a table that is being emptied, and gets each to the nodes that have its bits. */
interface Distribution extends Consumer<TupleBatch> {
    /** Follows the last batch. */
    default void finish() {}

    /** Every node gets each of its shards. */
    static Distribution byShard(Recipients recipients, Matches matches) {
        long[] bits = new long[Batch.CAPACITY];
        return shards -> {
            for (int word = 0; word < recipients.words.length; word++) {
                for (int i = 0; i < shards.size(); i++) {
                    bits[i] = Memory.word(shards.row(i) + recipients.wordOffsets[word]);
                }
                for (long left = matches.list(bits, -1L, 0, shards.size()); left != 0; left &= left - 1) {
                    int bit = Long.numberOfTrailingZeros(left);
                    recipients.deliver(word, bit, shards, matches.rows[bit], matches.counts[bit]);
                }
            }
        };
    }
}
