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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTableTest {
    private static final Column NUMBER = new Column("n", Type.INT, false, 64, Ordering.NONE);
    private static final Layout KEY_AND_SUM = new Layout(new Schema(List.of(NUMBER, NUMBER), 1));

    /** Keeps only some bits of each key, so that whole hashes collide. */
    private record WeakGrouper(long keptBits) implements Grouper {
        @Override
        public void hash(long rows, int count, long seed, long[] hashes) {
            for (int i = 0; i < count; i++) {
                hashes[i] = Hashing.finish(Hashing.words(seed, seed, Memory.word(rows + 16L * i) & keptBits, 0));
            }
        }

        @Override
        public int merge(long rows, int count, long[] groups, int[] misses, StringArena strings) {
            int missed = 0;
            for (int i = 0; i < count; i++) {
                long row = rows + 16L * i;
                if (groups[i] != 0 && sameKey(groups[i], row)) {
                    combine(groups[i], row, strings);
                } else {
                    misses[missed++] = i;
                }
            }
            return missed;
        }

        @Override
        public boolean sameKey(long group, long row) {
            return Memory.word(group) == Memory.word(row);
        }

        @Override
        public void combine(long group, long row, StringArena strings) {
            Memory.putWord(group + 8, Memory.word(group + 8) + Memory.word(row + 8));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0xff, 0})
    void agreesWithAMapHoweverHashesCollideAndFreesItsMemory(long keptBits) {
        SplittableRandom random = new SplittableRandom(keptBits);
        Budget budget = new Budget(1 << 20);
        Map<Long, Long> expected = new HashMap<>();
        Map<Long, Long> actual = new HashMap<>();
        try (Allocator memory = new Allocator(budget)) {
            GroupTable table = new GroupTable(KEY_AND_SUM, new WeakGrouper(keptBits), memory);
            long rows = memory.allocate(16L * Batch.CAPACITY);
            for (int batch = 0; batch < 60; batch++) {
                int count = random.nextInt(Batch.CAPACITY + 1);
                for (int i = 0; i < count; i++) {
                    long key = random.nextLong(3000);
                    Memory.putWord(rows + 16L * i, key);
                    Memory.putWord(rows + 16L * i + 8, batch);
                    expected.merge(key, (long) batch, Long::sum);
                }
                table.merge(rows, count);
            }
            for (int i = 0; i < table.groups().size(); i++) {
                assertThat(actual.put(
                                Memory.word(table.groups().row(i)),
                                Memory.word(table.groups().row(i) + 8)))
                        .isNull();
            }
        }
        assertThat(actual).isEqualTo(expected);
        assertThat(budget.usedBytes()).isZero();
    }
}
