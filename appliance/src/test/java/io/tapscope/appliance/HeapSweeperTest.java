package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapSweeperTest {
    @Test
    void garbageThatOutlivesTheYoungGenerationDoesNotPileUp() throws Exception {
        Process litterer = Invocation.java(
                        "@" + Invocation.ROOT.resolve("scripts/jvm-options"), "-Xmx1g", Litterer.class.getName())
                .start();
        assertThat(Long.parseLong(litterer.inputReader().readLine())).isLessThan(160 << 20);
        assertThat(litterer.waitFor()).isZero();
    }

    /** Makes 400 MB of garbage, of which it holds 20 at a time, and prints the largest size of the heap. */
    static final class Litterer {
        private Litterer() {}

        public static void main(String[] args) {
            HeapSweeper sweeper = new HeapSweeper();
            byte[][] held = new byte[200][];
            long most = 0;
            for (int i = 0; i < 4000; i++) {
                held[i % held.length] = new byte[100_000];
                sweeper.sweepIfDue();
                most = Math.max(most, Runtime.getRuntime().totalMemory());
            }
            System.out.println(most);
        }
    }
}
