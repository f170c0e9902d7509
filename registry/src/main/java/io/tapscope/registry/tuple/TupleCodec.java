package io.tapscope.registry.tuple;

import io.tapscope.registry.memory.Memory;

/**
 * The self-contained byte form of tuples: a word with the version in its high half and the row count in its low half,
 * the rows, and then the bytes of their strings, which rows name by offset from the first word.
 */
public final class TupleCodec {
    public static final int HEADER_BYTES = Long.BYTES;

    private static final long VERSION = 1;

    private final Layout layout;

    public TupleCodec(Layout layout) {
        this.layout = layout;
    }

    /** What these rows add to the header. */
    public long encodedBytes(TupleBatch batch, int from, int count) {
        long bytes = (long) count * layout.rowBytes();
        for (int i = from; layout.hasStrings() && i < from + count; i++) {
            bytes += layout.stringBytes(batch.row(i));
        }
        return bytes;
    }

    public void encode(TupleBatch batch, int from, int count, long to) {
        long rows = to + HEADER_BYTES;
        long rowsEnd = rows + (long) count * layout.rowBytes();
        Memory.putWord(to, VERSION << 32 | count);
        Memory.copy(batch.row(from), rows, rowsEnd - rows);
        long strings = rowsEnd;
        for (long row = rows; layout.hasStrings() && row < rowsEnd; row += layout.rowBytes()) {
            strings = layout.moveStrings(row, strings, to);
        }
    }

    /** Decodes in place, so only once. */
    public TupleBatch decode(long encoded, TupleBatch into) {
        long header = Memory.word(encoded);
        if (header >>> 32 != VERSION) {
            throw new IllegalArgumentException("tuples of format version " + (header >>> 32) + ", not " + VERSION);
        }
        into.wrap(encoded + HEADER_BYTES, (int) header);
        for (int i = 0; layout.hasStrings() && i < into.size(); i++) {
            layout.resolveStrings(into.row(i), encoded);
        }
        return into;
    }

    /**
     * The length of encoded tuples that come from outside, of which so many bytes may be read.
     *
     * @throws IllegalArgumentException if a row or a string lies beyond those
     */
    public long checkedBytes(long encoded, long available) {
        long count = available < HEADER_BYTES ? -1 : Memory.word(encoded) & 0xffff_ffffL;
        long end = count < 0 || count > Batch.CAPACITY ? -1 : HEADER_BYTES + count * layout.rowBytes();
        for (int i = 0; layout.hasStrings() && i < count && end >= 0 && end <= available; i++) {
            end = layout.endOfStrings(encoded + HEADER_BYTES + (long) i * layout.rowBytes(), end);
        }
        if (end < 0 || end > available) {
            throw new IllegalArgumentException("its rows are damaged");
        }
        return end;
    }
}
