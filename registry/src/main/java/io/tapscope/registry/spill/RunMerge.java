package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Takes the rows of several runs in order, by a tree of losers (Knuth, volume 3, section 5.4.1). Of rows that tie, that
 * of the earlier run comes first.
 */
final class RunMerge {
    private final RowOrder order;
    private final LongPredicate wanted;
    private final Input[] inputs;

    /** So many leading parts of the order are numbers, whose ranks each input keeps at hand. */
    private final int rankedParts;

    /** For each inner node, the input that lost there. */
    private final int[] losers;

    private final class Input {
        final SortedRun run;
        final BlockBuffer buffer;
        final long[] ranks = new long[rankedParts];
        TupleBatch block;

        /** 0 once it has no more to give. */
        long row;

        Input(SortedRun run, BlockBuffer buffer) {
            this.run = run;
            this.buffer = buffer;
            block = run.readFront(buffer);
            show();
        }

        void advance() {
            if (!run.advance(block.size())) {
                if (run.isEmpty()) {
                    row = 0;
                    return;
                }
                block = run.readFront(buffer);
            }
            show();
        }

        private void show() {
            long front = block.row(run.place());
            row = wanted.test(front) ? front : 0;
            for (int i = 0; i < ranks.length; i++) {
                ranks[i] = order.part(i).rank(front);
            }
        }
    }

    /** Each run, of which none is empty, gives rows up to its first that is not {@code wanted}. */
    RunMerge(List<SortedRun> runs, Layout layout, RowOrder order, LongPredicate wanted, Allocator allocator) {
        this.order = order;
        this.wanted = wanted;
        int parts = 0;
        while (parts < order.parts() && order.part(parts).length() == null) {
            parts++;
        }
        rankedParts = parts;
        inputs = runs.stream()
                .map(run -> new Input(run, new BlockBuffer(layout, allocator)))
                .toArray(Input[]::new);
        losers = new int[inputs.length];
    }

    void into(Gatherer output) {
        for (int winner = play(1); inputs[winner].row != 0; winner = replay(winner)) {
            output.add(inputs[winner].row);
            inputs[winner].advance();
        }
        output.finish();
    }

    /** Returns the winner below a node. The inputs are the nodes that follow the inner ones. */
    private int play(int node) {
        if (node >= inputs.length) {
            return node - inputs.length;
        }
        int left = play(2 * node);
        int right = play(2 * node + 1);
        boolean leftWins = precedes(left, right);
        losers[node] = leftWins ? right : left;
        return leftWins ? left : right;
    }

    private int replay(int changed) {
        int winner = changed;
        for (int node = (changed + inputs.length) >> 1; node > 0; node >>= 1) {
            int rival = losers[node];
            if (precedes(rival, winner)) {
                losers[node] = winner;
                winner = rival;
            }
        }
        return winner;
    }

    private boolean precedes(int first, int second) {
        Input left = inputs[first];
        Input right = inputs[second];
        if (left.row == 0 || right.row == 0) {
            return right.row == 0;
        }
        for (int i = 0; i < rankedParts; i++) {
            if (left.ranks[i] != right.ranks[i]) {
                return Long.compareUnsigned(left.ranks[i], right.ranks[i]) < 0;
            }
        }
        int comparison = rankedParts == order.parts() ? 0 : order.compare(left.row, right.row);
        return comparison == 0 ? first < second : comparison < 0;
    }
}
