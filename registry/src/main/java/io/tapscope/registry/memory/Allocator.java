package io.tapscope.registry.memory;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.UnsafeApi;

/** Hands out uninitialised memory against a budget, to one thread at a time. Closing it frees whatever is left. */
public final class Allocator implements AutoCloseable {
    private final Budget budget;
    private final Map<Long, Long> sizes = new HashMap<>();
    private long heapBytes;

    public Allocator(Budget budget) {
        this.budget = budget;
    }

    public long allocate(long bytes) {
        budget.charge(bytes);
        long address;
        try {
            address = UnsafeApi.allocateMemory(Math.max(1, bytes));
        } catch (OutOfMemoryError refused) {
            budget.refund(bytes);
            throw new LimitException("the system refused " + bytes + " more bytes of memory");
        }
        sizes.put(address, bytes);
        return address;
    }

    public long copyOf(byte[] bytes) {
        long address = allocate(bytes.length);
        Memory.write(bytes, bytes.length, address);
        return address;
    }

    public void free(long address) {
        budget.refund(requireNonNull(sizes.remove(address)));
        UnsafeApi.freeMemory(address);
    }

    /** Replaces an array on the heap by an empty, longer one, and charges the difference. */
    public long[] enlarge(long[] array, int length) {
        long added = (long) (length - array.length) * Long.BYTES;
        budget.charge(added);
        heapBytes += added;
        return new long[length];
    }

    @Override
    public void close() {
        List.copyOf(sizes.keySet()).forEach(this::free);
        budget.refund(heapBytes);
        heapBytes = 0;
    }
}
