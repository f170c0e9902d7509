package io.tapscope.registry.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
    @Test
    void stateFarBeyondAShrunkenBudgetIsAskedToSpillAndGetsTheMemoryForThat(@TempDir Path spill) {
        Budget part = new Budget(4L << 30).part(1 << 30, new SpillSpace(spill, 1 << 30));
        try (Allocator firm = new Allocator(part)) {
            Allocator groups = firm.elastic();
            groups.chargeHeap(500 << 20);
            assertThat(groups.hasRoom(1024)).isTrue();
            part.requireFit(8 << 20);
            part.resize(8 << 20);
            assertThat(groups.hasRoom(1024)).isFalse();
            groups.chargeHeap(1 << 20);
            assertThat(part.usedBytes()).isEqualTo(501 << 20);
            assertThatThrownBy(() -> firm.chargeHeap(9 << 20)).hasMessageContaining("budget of 8192 KiB");
        }
    }
}
