package io.tapscope.registry.memory;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A limit on the bytes of one query's state, shared by its nodes on all threads. */
public final class Budget {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong peakBytes = new AtomicLong();

    private final @Nullable Budget whole;

    public Budget(long limitBytes) {
        this(limitBytes, null);
    }

    private Budget(long limitBytes, @Nullable Budget whole) {
        this.limitBytes = limitBytes;
        this.whole = whole;
    }

    /** A budget with its own limit, whose bytes count against this one too. */
    public Budget part(long partBytes) {
        return new Budget(partBytes, this);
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
        if (!tryCharge(bytes)) {
            throw outgrown("its state outgrew its memory budget of ");
        }
        if (whole != null && !whole.tryCharge(bytes)) {
            usedBytes.addAndGet(-bytes);
            throw whole.outgrown("the state of all queries outgrew their memory budget of ");
        }
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
        if (whole != null) {
            whole.refund(bytes);
        }
    }

    private boolean tryCharge(long bytes) {
        long used = usedBytes.addAndGet(bytes);
        if (used > limitBytes) {
            usedBytes.addAndGet(-bytes);
            return false;
        }
        peakBytes.accumulateAndGet(used, Math::max);
        return true;
    }

    private LimitException outgrown(String cause) {
        return new LimitException(cause + (limitBytes >> 10)
                + " KiB; allow more memory, or make it hold fewer rows with a shorter window, fewer keys or a LIMIT");
    }
}
