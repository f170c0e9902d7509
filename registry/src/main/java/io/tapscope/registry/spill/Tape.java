package io.tapscope.registry.spill;

import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;

/** Numbered blocks of rows in a spill file, each in the form of {@link TupleCodec}. They are freed from the front. */
public final class Tape {
    private static final int PAGE_BYTES = SpillFile.PAGE_BYTES;

    private final SpillFile file;
    private final IntArrayList pages = new IntArrayList();

    /** Where each block starts, and where the last one ends. */
    private final LongArrayList starts = new LongArrayList();

    private int freedPages;

    public Tape(SpillFile file) {
        this.file = file;
        starts.addLong(0);
    }

    public int blocks() {
        return starts.size() - 1;
    }

    /** The size of the blocks from this one on. */
    public long bytesFrom(int block) {
        return starts.getLong(blocks()) - starts.getLong(block);
    }

    public void append(TupleBatch rows, BlockBuffer buffer) {
        long bytes = TupleCodec.HEADER_BYTES + buffer.codec.encodedBytes(rows, 0, rows.size());
        long address = buffer.reserve(bytes);
        buffer.codec.encode(rows, 0, rows.size(), address);
        long end = starts.getLong(blocks()) + bytes;
        while ((long) pages.size() * PAGE_BYTES < end) {
            pages.addInt(file.take());
        }
        starts.addLong(end);
        transfer(blocks() - 1, address, true);
    }

    /** The rows hold until the buffer is used again. */
    public TupleBatch read(int block, BlockBuffer buffer) {
        transfer(block, buffer.reserve(starts.getLong(block + 1) - starts.getLong(block)), false);
        return buffer.decode();
    }

    /** Gives back the room of the blocks before this one. */
    public void freeBefore(int block) {
        long wanted = block == blocks() ? pages.size() : starts.getLong(block) / PAGE_BYTES;
        while (freedPages < wanted) {
            file.giveBack(pages.getInt(freedPages++));
        }
    }

    private void transfer(int block, long address, boolean writes) {
        long start = starts.getLong(block);
        long end = starts.getLong(block + 1);
        for (long at = start; at < end; ) {
            int bytes = (int) Math.min(end - at, PAGE_BYTES - at % PAGE_BYTES);
            long position = (long) pages.getInt((int) (at / PAGE_BYTES)) * PAGE_BYTES + at % PAGE_BYTES;
            if (writes) {
                file.write(address + at - start, bytes, position);
            } else {
                file.read(address + at - start, bytes, position);
            }
            at += bytes;
        }
    }
}
