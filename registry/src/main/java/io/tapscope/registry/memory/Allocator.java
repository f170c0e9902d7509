package io.tapscope.registry.memory;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/** Hands out uninitialised memory against a budget, to one thread at a time. Closing it frees whatever is left. */
public final class Allocator implements AutoCloseable {
    private final Budget budget;
    private final Map<Long, Block> blocks = new HashMap<>();
    private long heapBytes;
    private long blockBytes;

    private record Block(long start, long bytes) {}

    public Allocator(Budget budget) {
        this.budget = budget;
    }

    /** The memory starts on a cache line, so that a row of that size costs one miss and not two. */
    public long allocate(long bytes) {
        budget.charge(bytes, true);
        long start;
        try {
            start = UnsafeApi.allocateMemory(bytes + BitUtil.CACHE_LINE_LENGTH);
        } catch (OutOfMemoryError refused) {
            budget.refund(bytes, true);
            throw new LimitException("the system refused " + bytes + " more bytes of memory");
        }
        long address = BitUtil.align(start, (long) BitUtil.CACHE_LINE_LENGTH);
        blocks.put(address, new Block(start, bytes));
        blockBytes += bytes;
        return address;
    }

    /** Gives a block another size, and keeps what fits of its content. The system remaps a large one without a copy. */
    public long resize(long address, long bytes) {
        Block old = requireNonNull(blocks.get(address));
        charge(bytes - old.bytes);
        long start;
        try {
            start = UnsafeApi.reallocateMemory(old.start, bytes + BitUtil.CACHE_LINE_LENGTH);
        } catch (OutOfMemoryError refused) {
            charge(old.bytes - bytes);
            throw new LimitException("the system refused " + bytes + " more bytes of memory");
        }
        long moved = BitUtil.align(start, (long) BitUtil.CACHE_LINE_LENGTH);
        if (moved - start != address - old.start) {
            Memory.copy(start + address - old.start, moved, Math.min(bytes, old.bytes));
        }
        blocks.remove(address);
        blocks.put(moved, new Block(start, bytes));
        blockBytes += bytes - old.bytes;
        return moved;
    }

    /** Whether the budget can spare so much more for a holder of this size; see {@link Budget#hasRoom}. */
    public boolean hasRoom(long moreBytes) {
        return budget.hasRoom(usedBytes(), moreBytes);
    }

    public long copyOf(byte[] bytes) {
        long address = allocate(bytes.length);
        Memory.write(bytes, bytes.length, address);
        return address;
    }

    public void free(long address) {
        Block block = requireNonNull(blocks.remove(address));
        budget.refund(block.bytes, true);
        blockBytes -= block.bytes;
        UnsafeApi.freeMemory(block.start);
    }

    /** Any thread may ask, and get a slightly old value. */
    public long usedBytes() {
        return blockBytes + heapBytes;
    }

    /** That of the budget, which others share. */
    public long limitBytes() {
        return budget.limitBytes();
    }

    /** Replaces an array on the heap by an empty, longer one, and charges the difference. */
    public long[] enlarge(long[] array, int length) {
        chargeHeap((long) (length - array.length) * Long.BYTES);
        return new long[length];
    }

    /** Counts objects on the heap against the budget or, if {@code bytes} is negative, no longer. */
    public void chargeHeap(long bytes) {
        charge(bytes);
        heapBytes += bytes;
    }

    @Override
    public void close() {
        List.copyOf(blocks.keySet()).forEach(this::free);
        budget.refund(heapBytes, true);
        heapBytes = 0;
    }

    private void charge(long bytes) {
        if (bytes > 0) {
            budget.charge(bytes, true);
        } else {
            budget.refund(-bytes, true);
        }
    }
}
