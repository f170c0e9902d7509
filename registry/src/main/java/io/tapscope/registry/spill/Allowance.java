package io.tapscope.registry.spill;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;

/** Tells one holder of state when to spill. */
public final class Allowance {
    /** However tight the budget is, writing less than this would free less than the writing takes. */
    private static final int LEAST_WORTH_SPILLING_BYTES = 48 << 10;

    private final Allocator allocator;
    private final long floorBytes;

    /** What the {@link Allocator#elastic elastic} allocator holds now is taken for what no spill can free. */
    public Allowance(Layout layout, Allocator allocator) {
        this.allocator = allocator;
        floorBytes = allocator.usedBytes() + (long) Batch.CAPACITY * layout.rowBytes() + LEAST_WORTH_SPILLING_BYTES;
    }

    /** Whether it must give way, and not take so much more. */
    public boolean isExceededBy(long moreBytes) {
        return allocator.usedBytes() + moreBytes > floorBytes && !allocator.hasRoom(moreBytes);
    }
}
