package io.tapscope.appliance;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Asks for a full collection each time that the heap has doubled. The serial collector of JDK 25 would rather grow the
 * old generation, so a server would fill a quarter of the machine's memory with garbage before it saw one.
 */
final class HeapSweeper {
    /** Longer than most replays, which thus never pay for it. */
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private static final long LEAST_BYTES = 64 << 20;

    private long limitBytes = LEAST_BYTES;

    static void start() {
        Thread.ofPlatform().name("heap-sweeper").daemon().start(() -> {
            HeapSweeper sweeper = new HeapSweeper();
            while (true) {
                LockSupport.parkNanos(PERIOD.toNanos());
                sweeper.sweepIfDue();
            }
        });
    }

    void sweepIfDue() {
        if (usedBytes() > limitBytes) {
            System.gc();
            limitBytes = Math.max(LEAST_BYTES, 2 * usedBytes());
        }
    }

    private static long usedBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
