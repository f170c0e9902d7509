package io.tapscope.registry.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RowStoreTest {
    @Test
    void rowsThatLeaveAtTheFrontLeaveTheOthersAsInAQueue() {
        SplittableRandom random = new SplittableRandom(1);
        Layout layout = new Layout(new Schema(List.of(new Column("n", Type.INT, false, 64, Ordering.NONE)), 0));
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            RowStore rows = new RowStore(layout, memory);
            long row = memory.allocate(Long.BYTES);
            long first = 0;
            for (int turn = 0; turn < 20_000; turn++) {
                long expectedBytes = memory.usedBytes() + rows.growthBytes();
                rows.makeRoom();
                assertThat(memory.usedBytes()).isEqualTo(expectedBytes).isLessThan(1 << 18);
                for (int i = random.nextInt(Batch.CAPACITY + 1); i > 0; i--) {
                    Memory.putWord(row, first + rows.size());
                    rows.add(row);
                }
                int kept = turn % 999 == 0 ? 0 : Math.min(rows.size(), 5000 - random.nextInt(100));
                first += rows.size() - kept;
                rows.removeFirst(rows.size() - kept);
                for (int i = 0; i < kept; i += 1 + kept / 5) {
                    assertThat(Memory.word(rows.row(i))).isEqualTo(first + i);
                }
            }
        }
    }
}
