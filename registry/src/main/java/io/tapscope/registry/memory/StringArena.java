package io.tapscope.registry.memory;

import org.agrona.collections.LongArrayList;

/** Room for strings that are all discarded together. Addresses hold until {@link #clear}. */
public final class StringArena {
    private static final int BLOCK_BYTES = 32 << 10;

    private final Allocator allocator;
    private final LongArrayList blocks = new LongArrayList();
    private long next;
    private long end;
    private long usedBytes;

    public StringArena(Allocator allocator) {
        this.allocator = allocator;
    }

    public long reserve(long length) {
        if (length > end - next) {
            addBlock(Math.max(length, Math.max(BLOCK_BYTES, usedBytes / 4)));
        }
        usedBytes += length;
        next += length;
        return next - length;
    }

    public long copyOf(long address, long length) {
        long copy = reserve(length);
        Memory.copyText(address, copy, length);
        return copy;
    }

    public long copyOf(byte[] bytes) {
        long copy = reserve(bytes.length);
        Memory.write(bytes, bytes.length, copy);
        return copy;
    }

    public long usedBytes() {
        return usedBytes;
    }

    /** Discards the strings, keeping one block that would hold them all, so that steady use allocates nothing. */
    public void clear() {
        if (blocks.size() > 1) {
            long needed = usedBytes;
            release();
            addBlock(needed + needed / 4);
        }
        next = blocks.isEmpty() ? 0 : blocks.getLong(0);
        usedBytes = 0;
    }

    /** Discards the strings and gives back their memory. */
    public void release() {
        blocks.forEachOrderedLong(allocator::free);
        blocks.clear();
        next = 0;
        end = 0;
        usedBytes = 0;
    }

    private void addBlock(long bytes) {
        next = allocator.allocate(bytes);
        end = next + bytes;
        blocks.addLong(next);
    }
}
