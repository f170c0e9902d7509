package io.tapscope.registry.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the work that crafted keys cause in a table. */
class CollidingKeysTest {
    private static final Column NUMBER = new Column("n", Type.INT, false, 64, Ordering.NONE);
    private static final Layout TWO_KEYS = new Layout(new Schema(List.of(NUMBER, NUMBER), 2));
    private static final int KEYS = 8 * Batch.CAPACITY;

    /** Hashes as generated code does, and counts comparisons of keys. */
    private static final class CountingGrouper implements Grouper {
        private final LongUnaryOperator seeds;
        long comparisons;

        CountingGrouper(LongUnaryOperator seeds) {
            this.seeds = seeds;
        }

        @Override
        public void hash(long rows, int count, long tableSeed, long[] hashes) {
            long seed = seeds.applyAsLong(tableSeed);
            for (int i = 0; i < count; i++) {
                hashes[i] = hashOf(seed, Memory.word(rows + 16L * i), Memory.word(rows + 16L * i + 8));
            }
        }

        @Override
        public int merge(long rows, int count, long[] groups, int[] misses, StringArena strings) {
            Arrays.setAll(misses, i -> i);
            return count;
        }

        @Override
        public boolean sameKey(long group, long row) {
            comparisons++;
            return Memory.compare(group, 16, row, 16) == 0;
        }

        @Override
        public void combine(long group, long row, StringArena strings) {}
    }

    /** A first word that equals the seed makes the product zero, whatever the second is. */
    @ParameterizedTest
    @ValueSource(longs = {0, 1, 0x9e37_79b9_7f4a_7c15L})
    void keysThatAllCollideUnderAKnownSeedDoNotUnderATablesOwn(long known) {
        assertThat(comparisons(known, _ -> known)).isGreaterThan((long) KEYS * KEYS / 3);
        assertThat(comparisons(known, own -> own)).isLessThan(KEYS);
    }

    /** These fill one slot of a table that takes its place from some bits of the key, or from a sum or XOR of words. */
    @Test
    void patternedKeysTakeFewProbes() {
        SplittableRandom seeds = new SplittableRandom(1);
        for (int shift = 0; shift <= 52; shift += 4) {
            long step = 1L << shift;
            long seed = seeds.nextLong();
            assertThat(List.of(
                            probes(i -> hashOf(seed, i * step, 0)),
                            probes(i -> hashOf(seed, 0, i * step)),
                            probes(i -> hashOf(seed, i * step, i * step)),
                            probes(i -> hashOf(seed, i * step, -i * step))))
                    .allMatch(probes -> probes < 3 * KEYS, "under three for each key, with a step of " + step);
        }
    }

    private static long comparisons(long firstWord, LongUnaryOperator seeds) {
        CountingGrouper grouper = new CountingGrouper(seeds);
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            GroupTable table = new GroupTable(TWO_KEYS, grouper, memory);
            long row = memory.allocate(16);
            for (int key = 0; key < KEYS; key++) {
                Memory.putWord(row, firstWord);
                Memory.putWord(row + 8, key);
                table.merge(row, 1);
            }
            assertThat(table.groups().size()).isEqualTo(KEYS);
        }
        return grouper.comparisons;
    }

    /** To fill half of an index, which takes a key's place from the top bits of its hash. */
    private static long probes(LongUnaryOperator hashOfKey) {
        boolean[] taken = new boolean[2 * KEYS];
        long probes = 0;
        for (int key = 0; key < KEYS; key++) {
            int place = (int) Math.unsignedMultiplyHigh(hashOfKey.applyAsLong(key), taken.length);
            for (probes++; taken[place]; probes++) {
                place = (place + 1) % taken.length;
            }
            taken[place] = true;
        }
        return probes;
    }

    private static long hashOf(long seed, long first, long second) {
        return Hashing.finish(Hashing.words(seed, seed, first, second));
    }
}
