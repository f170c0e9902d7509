package io.tapscope.registry.memory;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on the bytes of one query's state, shared by its nodes on all threads. */
public final class Budget {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong peakBytes = new AtomicLong();

    public Budget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** For buffers whose size is fixed by the program, not by the traffic. */
    public static Budget unlimited() {
        return new Budget(Long.MAX_VALUE);
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public long peakBytes() {
        return peakBytes.get();
    }

    void charge(long bytes) {
        long used = usedBytes.addAndGet(bytes);
        if (used > limitBytes) {
            usedBytes.addAndGet(-bytes);
            throw new LimitException("its state outgrew its memory budget of " + (limitBytes >> 10)
                    + " KiB; allow more memory, or group by a shorter window or fewer keys");
        }
        peakBytes.accumulateAndGet(used, Math::max);
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
