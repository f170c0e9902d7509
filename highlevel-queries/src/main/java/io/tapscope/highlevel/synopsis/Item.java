package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A value of any type that a synopsis keeps: its lanes or, for a string, its fingerprint and its first bytes. */
@SuppressWarnings("ArrayRecordComponent") // Items are equal by their lanes.
record Item(long first, long second, long third, byte[] text) implements Comparable<Item> {
    /** So that a sketch of strings fits in a row. */
    static final int MOST_TEXT_BYTES = 255;

    private static final byte[] NO_TEXT = {};
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final Comparator<Item> ORDER = Comparator.comparing(Item::text, Arrays::compareUnsigned)
            .thenComparingLong(Item::first)
            .thenComparing(Item::second, Long::compareUnsigned)
            .thenComparing(Item::third, Long::compareUnsigned);

    static Item of(long number) {
        return new Item(number, 0, 0, NO_TEXT);
    }

    static Item ofAddress(long family, long high, long low) {
        return new Item(family, high, low, NO_TEXT);
    }

    /** The first column. */
    static Item of(RowView row, Type type) {
        return switch (type) {
            case IP -> ofAddress(row.getLane(0, 0), row.getLane(0, 1), row.getLane(0, 2));
            case STRING ->
                new Item(Fingerprints.of(row, type), 0, 0, Memory.read(row.getLane(0, 0), (int)
                        Math.min(row.getLane(0, 1), MOST_TEXT_BYTES)));
            case FLOAT -> of(Double.doubleToRawLongBits(row.getDouble(0) + 0.0));
            default -> of(row.getLane(0, 0));
        };
    }

    static Item read(ByteBuffer from, Type type) {
        if (type == Type.IP) {
            return ofAddress(from.get(), from.getLong(), from.getLong());
        }
        long first = from.getLong();
        byte[] text = type == Type.STRING ? new byte[Byte.toUnsignedInt(from.get())] : NO_TEXT;
        from.get(text);
        return new Item(first, 0, 0, text);
    }

    /** What one takes of the heap, at most. */
    static int heapBytes(Type type) {
        return 40 + (type == Type.STRING ? 16 + MOST_TEXT_BYTES : 0);
    }

    void write(ByteBuffer to, Type type) {
        switch (type) {
            case IP -> to.put((byte) first).putLong(second).putLong(third);
            case STRING -> to.putLong(first).put((byte) text.length).put(text);
            default -> to.putLong(first);
        }
    }

    int savedBytes(Type type) {
        return type == Type.IP ? 1 + 2 * Long.BYTES : Long.BYTES + (type == Type.STRING ? 1 + text.length : 0);
    }

    @Override
    public int compareTo(Item other) {
        return ORDER.compare(this, other);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Item other && third == other.third && first == other.first && second == other.second;
    }

    /** Seeded, so that a sender cannot choose values that crowd a sketch's table. */
    @Override
    public int hashCode() {
        return Long.hashCode(Hashing.words(Hashing.words(SEED, SEED, first, second), SEED, third, 0));
    }
}
