package io.tapscope.registry.memory;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Hands out uninitialised memory against a budget, to one thread at a time. Closing it frees whatever is left. */
public final class Allocator implements AutoCloseable {
    /** How far past the budget state that spills may go. Only a single huge group gets there. */
    private static final long MOST_EXCESS_BYTES = 64 << 20;

    private final Budget budget;
    private final @Nullable Allocator parent;
    private final Map<Long, Block> blocks = new HashMap<>();
    private final List<Allocator> children = new ArrayList<>();
    private final List<Runnable> cleanUps = new ArrayList<>();
    private long heapBytes;
    private long usedBytes;

    private record Block(long start, long bytes) {}

    public Allocator(Budget budget) {
        this(budget, null);
    }

    private Allocator(Budget budget, @Nullable Allocator parent) {
        this.budget = budget;
        this.parent = parent;
    }

    /**
     * An allocator for state that gives way when {@link #hasRoom} says so, and that the budget therefore does not
     * refuse. Its bytes count as this one's too, and it is closed with this one at the latest.
     */
    public Allocator elastic() {
        children.add(new Allocator(budget, this));
        return children.getLast();
    }

    /** The memory starts on a cache line, so that a row of that size costs one miss and not two. */
    public long allocate(long bytes) {
        charge(bytes);
        try {
            return register(UnsafeApi.allocateMemory(bytes + BitUtil.CACHE_LINE_LENGTH), bytes);
        } catch (OutOfMemoryError refused) {
            throw refusal(bytes);
        }
    }

    /** Gives a block another size, and keeps what fits of its content. The system remaps a large one without a copy. */
    public long resize(long address, long bytes) {
        Block old = requireNonNull(blocks.get(address));
        charge(bytes - old.bytes);
        long start;
        try {
            start = UnsafeApi.reallocateMemory(old.start, bytes + BitUtil.CACHE_LINE_LENGTH);
        } catch (OutOfMemoryError refused) {
            throw refusal(bytes - old.bytes);
        }
        blocks.remove(address);
        long moved = register(start, bytes);
        if (moved - start != address - old.start) {
            Memory.copy(start + address - old.start, moved, Math.min(bytes, old.bytes));
        }
        return moved;
    }

    public long copyOf(byte[] bytes) {
        long address = allocate(bytes.length);
        Memory.write(bytes, bytes.length, address);
        return address;
    }

    public void free(long address) {
        Block block = requireNonNull(blocks.remove(address));
        charge(-block.bytes);
        UnsafeApi.freeMemory(block.start);
    }

    /** Counts objects on the heap against the budget or, if {@code bytes} is negative, no longer. */
    public void chargeHeap(long bytes) {
        charge(bytes);
        heapBytes += bytes;
    }

    /** Whether the budget can spare so much more for a holder of this size; see {@link Budget#hasRoom}. */
    public boolean hasRoom(long moreBytes) {
        return budget.hasRoom(usedBytes, moreBytes);
    }

    /** Any thread may ask, and get a slightly old value. */
    public long usedBytes() {
        return usedBytes;
    }

    /** That of the budget, which others share. */
    public long limitBytes() {
        return budget.limitBytes();
    }

    /** The most that the budget gives, if nobody else wants any. */
    public long ceilingBytes() {
        return budget.ceilingBytes();
    }

    /** Throws a {@link LimitException} if the budget has none. */
    public SpillSpace spillSpace() {
        return budget.spillSpace();
    }

    /** For what must go together with the memory, such as a spill file. */
    public void onClose(Runnable cleanUp) {
        cleanUps.add(cleanUp);
    }

    @Override
    public void close() {
        cleanUps.forEach(Runnable::run);
        cleanUps.clear();
        List.copyOf(children).forEach(Allocator::close);
        List.copyOf(blocks.keySet()).forEach(this::free);
        chargeHeap(-heapBytes);
        if (parent != null) {
            parent.children.remove(this);
        }
    }

    private long register(long start, long bytes) {
        long address = BitUtil.align(start, (long) BitUtil.CACHE_LINE_LENGTH);
        blocks.put(address, new Block(start, bytes));
        return address;
    }

    private LimitException refusal(long chargedBytes) {
        charge(-chargedBytes);
        return new LimitException("the system refused " + chargedBytes + " more bytes of memory");
    }

    private void charge(long bytes) {
        if (bytes <= 0) {
            budget.refund(-bytes, parent == null);
        } else if (parent != null && usedBytes + bytes - MOST_EXCESS_BYTES > budget.highestCeilingBytes()) {
            throw budget.outgrown();
        } else {
            budget.charge(bytes, parent == null);
        }
        for (Allocator holder = this; holder != null; holder = holder.parent) {
            holder.usedBytes += bytes;
        }
    }
}
