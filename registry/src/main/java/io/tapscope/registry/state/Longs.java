package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;

/** An array of longs outside the heap. Indexes are not checked. */
public final class Longs {
    private final Allocator allocator;
    private long address;
    private int length;

    public Longs(Allocator allocator) {
        this.allocator = allocator;
    }

    public int length() {
        return length;
    }

    public long get(int index) {
        return Memory.word(at(index));
    }

    public void set(int index, long value) {
        Memory.putWord(at(index), value);
    }

    public void fill(long value) {
        for (int i = 0; i < length; i++) {
            set(i, value);
        }
    }

    /** Takes the values that another has at some indexes. */
    public void copyFrom(Longs other, int from, int to) {
        Memory.copy(other.at(from), at(from), (long) (to - from) * Long.BYTES);
    }

    /** Gives it another length, and undefined values. */
    public void renew(int newLength) {
        if (length > 0) {
            allocator.free(address);
            length = 0;
        }
        if (newLength > 0) {
            address = allocator.allocate((long) newLength * Long.BYTES);
            length = newLength;
        }
    }

    private long at(int index) {
        return address + (long) index * Long.BYTES;
    }
}
