package io.tapscope.registry.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A limit on the bytes of some state, shared by its holders on all threads. A query's budget is part of the whole.
 *
 * <p>State that can give way, by spilling or evicting, asks {@link #hasRoom} and is never refused. Other state is
 * <em>firm</em>: it is refused when the firm bytes alone pass the limit, since the rest will make room for it.
 */
public final class Budget {
    /** How many times the free bytes one holder may have. */
    private static final int HELD_PER_FREE = 2;

    private final boolean refuses;
    private final @Nullable Budget whole;
    private final @Nullable SpillSpace spillSpace;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong firmBytes = new AtomicLong();
    private final AtomicLong peakBytes = new AtomicLong();
    private final AtomicInteger partsInUse = new AtomicInteger();
    private volatile long limitBytes;
    private volatile long ceilingBytes;
    private volatile long highestCeilingBytes;

    public Budget(long limitBytes) {
        this(limitBytes, limitBytes, true, null, null);
    }

    private Budget(
            long limitBytes,
            long ceilingBytes,
            boolean refuses,
            @Nullable Budget whole,
            @Nullable SpillSpace spillSpace) {
        this.limitBytes = limitBytes;
        this.ceilingBytes = ceilingBytes;
        highestCeilingBytes = ceilingBytes;
        this.refuses = refuses;
        this.whole = whole;
        this.spillSpace = spillSpace;
    }

    /** For buffers whose size is fixed by the program, not by the traffic. */
    public static Budget unlimited() {
        return new Budget(Long.MAX_VALUE);
    }

    /** A budget with its own limit, whose bytes count against this one too. */
    public Budget part(long partBytes, SpillSpace space) {
        long bytes = Math.min(partBytes, limitBytes);
        return new Budget(bytes, bytes, true, this, space);
    }

    /** A part that sizes its bounded tables by {@code shareBytes}, and may also use what the other parts leave. */
    public Budget share(long shareBytes, SpillSpace space) {
        return new Budget(shareBytes, ceilingBytes, true, this, space);
    }

    /**
     * For bounded tables that several queries share: its charges count against the whole that this budget is part of,
     * and are never refused. Its limit is that of the whole.
     */
    public Budget overdraft() {
        Budget all = whole == null ? this : whole;
        return new Budget(all.limitBytes, all.ceilingBytes, false, all, spillSpace);
    }

    /** Throws an {@link IllegalArgumentException} unless a {@link #part} could go on with this limit. */
    public void requireFit(long partBytes) {
        if (whole != null && partBytes > whole.limitBytes) {
            throw new IllegalArgumentException("the budget of all queries is " + (whole.limitBytes >> 20)
                    + " MiB, and that of one cannot be more");
        }
        long firm = firmBytes.get();
        if (partBytes < limitBytes && partBytes < HELD_PER_FREE * firm) {
            throw new IllegalArgumentException("it holds " + (firm >> 10)
                    + " KiB that cannot spill to disk, and would soon fail; give it at least twice that");
        }
    }

    /** Gives a {@link #part} another limit, which its holders see when they next ask. One thread at a time may. */
    public void resize(long partBytes) {
        highestCeilingBytes = Math.max(highestCeilingBytes, partBytes);
        limitBytes = partBytes;
        ceilingBytes = partBytes;
    }

    /** What bounded tables and buffers take a fraction of. */
    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public long peakBytes() {
        return peakBytes.get();
    }

    /**
     * Whether a holder of some bytes may take more. It may have a multiple of what then stays free, so the largest
     * gives way first and there is always room for a newcomer: the dynamic threshold of shared-memory switches.
     */
    boolean hasRoom(long heldBytes, long moreBytes) {
        return (heldBytes + moreBytes) / HELD_PER_FREE <= ceilingBytes - usedBytes.get() - moreBytes
                && (whole == null || whole.hasRoom(heldBytes, moreBytes));
    }

    long ceilingBytes() {
        return ceilingBytes;
    }

    /** State that grew under an earlier limit is still there while it spills. */
    long highestCeilingBytes() {
        return highestCeilingBytes;
    }

    LimitException outgrown() {
        return outgrown("its state outgrew its memory budget of ");
    }

    SpillSpace spillSpace() {
        if (spillSpace == null) {
            throw outgrown();
        }
        return spillSpace;
    }

    void charge(long bytes, boolean firm) {
        if (firm && refuses) {
            long wanted = addFirm(bytes);
            // A query within an equal share is not to blame for what the others hold.
            boolean crowds =
                    whole != null && whole.firmBytes.get() > whole.ceilingBytes && wanted > whole.equalShareBytes();
            if (wanted > ceilingBytes || crowds) {
                addFirm(-bytes);
                throw whole != null && wanted <= ceilingBytes
                        ? whole.outgrown("the state of all queries outgrew their memory budget of ")
                        : outgrown();
            }
        }
        addUsed(bytes);
    }

    void refund(long bytes, boolean firm) {
        if (firm && refuses) {
            addFirm(-bytes);
        }
        addUsed(-bytes);
    }

    private long equalShareBytes() {
        return ceilingBytes / Math.max(1, partsInUse.get());
    }

    private long addFirm(long bytes) {
        long after = firmBytes.addAndGet(bytes);
        if (whole != null) {
            whole.addFirm(bytes);
            whole.partsInUse.addAndGet(Long.signum(after) - Long.signum(after - bytes));
        }
        return after;
    }

    private void addUsed(long bytes) {
        peakBytes.accumulateAndGet(usedBytes.addAndGet(bytes), Math::max);
        if (whole != null) {
            whole.addUsed(bytes);
        }
    }

    private LimitException outgrown(String cause) {
        return new LimitException(cause + (ceilingBytes >> 10)
                + " KiB, in a step that cannot spill to disk; allow more memory, or make it hold fewer rows with a"
                + " shorter window or fewer keys");
    }
}
