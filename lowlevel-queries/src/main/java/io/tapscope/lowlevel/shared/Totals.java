package io.tapscope.lowlevel.shared;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;

/** For a family with no keys: merges a slice's shards into a row for each predicate, which is all that nodes get. */
final class Totals implements Distribution {
    private static final int[] ONLY = {0};

    private final Recipients recipients;
    private final Grouper grouper;
    private final Layout layout;
    private final StringArena strings;
    private final TupleBatch total;
    private final long rows;

    /** For each word, the bits whose rows are in use. */
    private final long[] started;

    private long slice = -1;

    Totals(SharedCode.Shards shards, Recipients recipients, Allocator allocator) {
        this.recipients = recipients;
        grouper = shards.grouper();
        layout = new Layout(shards.rows().output());
        strings = new StringArena(allocator);
        total = new TupleBatch(layout);
        started = new long[shards.words().size()];
        rows = allocator.allocate((long) started.length * Long.SIZE * layout.rowBytes());
    }

    @Override
    public void accept(TupleBatch shards) {
        for (int from = 0, to; from < shards.size(); from = to) {
            long own = recipients.slice.read(shards.row(from));
            to = from + 1;
            while (to < shards.size() && recipients.slice.read(shards.row(to)) == own) {
                to++;
            }
            if (own != slice) {
                finish();
                slice = own;
            }
            for (int word = 0; word < started.length; word++) {
                add(shards, from, to, word);
            }
        }
    }

    @Override
    public void finish() {
        for (int word = 0; word < started.length; word++) {
            for (long left = started[word]; left != 0; left &= left - 1) {
                int bit = Long.numberOfTrailingZeros(left);
                recipients.deliver(word, bit, total.wrap(rowOf(word, bit), 1), ONLY, 1);
            }
            started[word] = 0;
        }
        strings.clear();
    }

    private void add(TupleBatch shards, int from, int to, int word) {
        int offset = recipients.wordOffsets[word];
        int rowBytes = layout.rowBytes();
        long first = rowOf(word, 0);
        long merges = 0;
        for (int i = from; i < to; i++) {
            long shard = shards.row(i);
            long bits = Memory.word(shard + offset);
            for (long left = bits & started[word]; left != 0; left &= left - 1, merges++) {
                grouper.combine(first + (long) Long.numberOfTrailingZeros(left) * rowBytes, shard, strings);
            }
            if ((bits & ~started[word]) != 0) {
                start(shard, word, bits);
            }
        }
        recipients.workload.merges += merges;
    }

    private void start(long shard, int word, long bits) {
        for (long left = bits & ~started[word]; left != 0; left &= left - 1) {
            long row = rowOf(word, Long.numberOfTrailingZeros(left));
            Memory.copyRow(shard, row, layout.rowBytes());
            layout.moveStrings(row, strings.reserve(layout.stringBytes(row)), 0);
        }
        started[word] |= bits;
    }

    private long rowOf(int word, int bit) {
        return rows + ((long) word * Long.SIZE + bit) * layout.rowBytes();
    }
}
