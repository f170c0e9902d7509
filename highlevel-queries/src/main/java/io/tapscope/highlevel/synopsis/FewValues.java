package io.tapscope.highlevel.synopsis;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** The values of a group that has too few to pay for a sketch. Most groups of real traffic never have more. */
final class FewValues {
    static final int MOST = 32;

    /** No saved sketch starts with it, since the first byte of those is the length of a header. */
    private static final byte MARK = 0;

    private static final int HEADER_BYTES = 2;

    private long[] values = new long[4];
    private int size;

    int size() {
        return size;
    }

    boolean isFull() {
        return size == MOST;
    }

    boolean contains(long value) {
        for (int i = 0; i < size; i++) {
            if (values[i] == value) {
                return true;
            }
        }
        return false;
    }

    void add(long value) {
        values = size == values.length ? Arrays.copyOf(values, 2 * size) : values;
        values[size++] = value;
    }

    void forEach(LongConsumer action) {
        for (int i = 0; i < size; i++) {
            action.accept(values[i]);
        }
    }

    long[] sorted() {
        long[] copy = Arrays.copyOf(values, size);
        Arrays.sort(copy);
        return copy;
    }

    long bytes() {
        return 80 + (long) Long.BYTES * values.length;
    }

    /** The {@code setting} is a byte of the owner's. */
    byte[] save(int setting) {
        ByteBuffer saved =
                ByteBuffer.allocate(HEADER_BYTES + size * Long.BYTES).put(MARK).put((byte) setting);
        forEach(saved::putLong);
        return saved.array();
    }

    static boolean areIn(byte[] saved) {
        return saved[0] == MARK;
    }

    static int settingOf(byte[] saved) {
        return saved[1];
    }

    static void read(byte[] saved, LongConsumer action) {
        for (ByteBuffer rest = ByteBuffer.wrap(saved).position(HEADER_BYTES); rest.hasRemaining(); ) {
            action.accept(rest.getLong());
        }
    }
}
