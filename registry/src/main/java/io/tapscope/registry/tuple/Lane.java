package io.tapscope.registry.tuple;

import io.tapscope.registry.memory.Memory;

/** Where one lane of a value lies in a row: some bits of the 64-bit word at a byte offset. */
public record Lane(int offset, int shift, int bits) {
    public long mask() {
        return -1L >>> (Long.SIZE - bits);
    }

    public long read(long row) {
        return (Memory.word(row + offset) >>> shift) & mask();
    }

    /** Into a lane that is still zero. */
    public void write(long row, long value) {
        Memory.putWord(row + offset, Memory.word(row + offset) | (value & mask()) << shift);
    }

    public void overwrite(long row, long value) {
        Memory.putWord(row + offset, (Memory.word(row + offset) & ~(mask() << shift)) | (value & mask()) << shift);
    }
}
