package io.tapscope.protocols.state;

import io.tapscope.registry.protocol.Cursor;
import java.util.Arrays;

/** The bytes of a stream that a parser could not use yet. While there are none, it reads each packet in place. */
public final class Unread {
    private static final byte[] NOTHING = {};

    private byte[] bytes = NOTHING;
    private int size;

    /** These bytes and then the fresh ones. What is left of them goes to {@link #keep}. */
    public Cursor with(Cursor fresh) {
        if (size == 0) {
            return fresh;
        }
        append(fresh);
        return all();
    }

    public void append(Cursor fresh) {
        if (size + fresh.length() > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + fresh.length(), 2 * size));
        }
        System.arraycopy(fresh.array(), fresh.from(), bytes, size, fresh.length());
        size += fresh.length();
    }

    public Cursor all() {
        return new Cursor(bytes, 0, size);
    }

    @SuppressWarnings("ReferenceEquality") // The question is whether they are in this very array.
    public void keep(Cursor rest) {
        if (rest.array() != bytes || rest.length() != size) {
            bytes = rest.isEmpty() ? NOTHING : rest.copy();
            size = bytes.length;
        }
    }

    public void clear() {
        bytes = NOTHING;
        size = 0;
    }

    public int size() {
        return size;
    }

    public int heapBytes() {
        return bytes.length;
    }
}
