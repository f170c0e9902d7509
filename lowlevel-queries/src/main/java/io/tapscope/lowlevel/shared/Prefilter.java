package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.kernel.Condition;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import java.util.Arrays;
import java.util.List;

/** Tests the predicates of all queries on a batch, each condition once, and gives every packet a bit for each. */
final class Prefilter {
    /** For each word of predicates, its bits for each packet. */
    final long[][] passed;

    private final List<Outcomes> indexes;
    private final int[] combinations = new int[Batch.CAPACITY];
    private final Test[] tests;
    private final int[] selection = new int[Batch.CAPACITY];
    private final long[] scratch = new long[Batch.CAPACITY];

    private static final class Test {
        final Condition condition;
        final Evaluation evaluation;
        final long[] predicates;

        Test(SharedCode.Test test, int words, NodeContext context) {
            condition = test.code().condition();
            evaluation = test.code().binder().apply(context.parameters(), context);
            predicates = Arrays.copyOf(test.predicates().toLongArray(), words);
        }
    }

    Prefilter(SharedCode code, NodeContext context) {
        passed = new long[code.words()][Batch.CAPACITY];
        indexes = code.indexes();
        tests = code.tests().stream()
                .map(test -> new Test(test, code.words(), context))
                .toArray(Test[]::new);
    }

    void run(PacketBatch batch) {
        for (long[] word : passed) {
            Arrays.fill(word, batch.from(), batch.to(), -1L);
        }
        for (int i = 0; i < indexes.size(); i++) {
            apply(indexes.get(i), batch);
        }
        for (Test test : tests) {
            apply(test, batch);
        }
    }

    /**
     * Lists the packets that pass any of some predicates, and returns their number.
     *
     * @param any is left with a value other than 0 for just those
     */
    int select(long[] predicates, int from, int to, long[] any, int[] selected) {
        Arrays.fill(any, from, to, 0);
        for (int word = 0; word < passed.length; word++) {
            if (predicates[word] != 0) {
                gather(passed[word], predicates[word], any, from, to);
            }
        }
        int count = 0;
        for (int i = from; i < to; i++) {
            selected[count] = i;
            count += (int) ((any[i] | -any[i]) >>> 63);
        }
        return count;
    }

    private void apply(Outcomes index, PacketBatch batch) {
        index.fields().getFirst().classify(batch, combinations, scratch);
        for (int i = 1; i < index.fields().size(); i++) {
            index.fields().get(i).classify(batch, selection, scratch);
            combine(combinations, index.fields().get(i).classes(), selection, batch.from(), batch.to());
        }
        for (int word = 0; word < passed.length; word++) {
            narrow(passed[word], index.allowed().get(word), combinations, batch.from(), batch.to());
        }
    }

    private void apply(Test test, PacketBatch batch) {
        int count = select(test.predicates, batch.from(), batch.to(), scratch, selection);
        if (count == 0) {
            return;
        }
        test.evaluation.startBatch();
        int kept = test.condition.filter(batch, selection, count, test.evaluation);
        for (int n = 0; n < kept; n++) {
            scratch[selection[n]] = 0;
        }
        for (int word = 0; word < passed.length; word++) {
            if (test.predicates[word] != 0) {
                clear(passed[word], test.predicates[word], scratch, batch.from(), batch.to());
            }
        }
    }

    private static void combine(int[] combinations, int radix, int[] classes, int from, int to) {
        for (int i = from; i < to; i++) {
            combinations[i] = combinations[i] * radix + classes[i];
        }
    }

    private static void narrow(long[] bits, long[] allowed, int[] combinations, int from, int to) {
        for (int i = from; i < to; i++) {
            bits[i] &= allowed[combinations[i]];
        }
    }

    private static void gather(long[] bits, long wanted, long[] any, int from, int to) {
        for (int i = from; i < to; i++) {
            any[i] |= bits[i] & wanted;
        }
    }

    private static void clear(long[] bits, long cleared, long[] failed, int from, int to) {
        for (int i = from; i < to; i++) {
            bits[i] &= ~(cleared & (failed[i] | -failed[i]) >> 63);
        }
    }
}
