package io.tapscope.registry.tuple;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The fixed-size row of a schema. Lanes are packed into 64-bit words, first fit, and a group's key has the leading
 * words to itself. A row of zeros is all NULLs and zero counts.
 */
public final class Layout {
    private static final int FAMILY_BITS = 2;
    private static final int LENGTH_BITS = 31;

    private final List<Slot> slots = new ArrayList<>();
    private final Slot[] strings;
    private final int keyBytes;
    private final int rowBytes;

    public Layout(Schema schema) {
        List<Integer> usedBits = new ArrayList<>();
        int keyWords = 0;
        for (int i = 0; i < schema.size(); i++) {
            slots.add(place(schema.column(i), usedBits));
            if (i + 1 == schema.keyColumns()) {
                keyWords = usedBits.size();
            }
            if (i + 1 == schema.keyColumns() || schema.parts().contains(i + 1)) {
                Collections.fill(usedBits, Long.SIZE);
            }
        }
        keyBytes = keyWords * Long.BYTES;
        rowBytes = Math.max(1, usedBits.size()) * Long.BYTES;
        strings = slots.stream().filter(slot -> slot.type() == Type.STRING).toArray(Slot[]::new);
    }

    public Slot slot(int column) {
        return slots.get(column);
    }

    public int keyBytes() {
        return keyBytes;
    }

    public int rowBytes() {
        return rowBytes;
    }

    public boolean hasStrings() {
        return strings.length > 0;
    }

    public long stringBytes(long row) {
        long bytes = 0;
        for (Slot string : strings) {
            bytes += string.lane(1).read(row);
        }
        return bytes;
    }

    /**
     * Copies a row's strings to {@code to}, and points the row at the copies, counting from {@code origin}.
     *
     * @return the end of the copies
     */
    public long moveStrings(long row, long to, long origin) {
        for (Slot string : strings) {
            long pointer = row + string.lane(0).offset();
            long length = string.lane(1).read(row);
            Memory.copyText(Memory.word(pointer), to, length);
            Memory.putWord(pointer, to - origin);
            to += length;
        }
        return to;
    }

    /** For a row whose strings are offsets: where they end if they follow each other from {@code start}; else -1. */
    long endOfStrings(long row, long start) {
        for (Slot string : strings) {
            if (string.lane(0).read(row) != start) {
                return -1;
            }
            start += string.lane(1).read(row);
        }
        return start;
    }

    /** Turns string offsets that count from {@code origin} into addresses. */
    void resolveStrings(long row, long origin) {
        for (Slot string : strings) {
            long pointer = row + string.lane(0).offset();
            Memory.putWord(pointer, Memory.word(pointer) + origin);
        }
    }

    private static Slot place(Column column, List<Integer> usedBits) {
        if (column.type() == Type.IP) {
            Lane family = place(FAMILY_BITS, usedBits);
            List<Lane> lanes = List.of(family, place(Long.SIZE, usedBits), place(Long.SIZE, usedBits));
            return new Slot(Type.IP, column.nullable() ? family : null, lanes);
        }
        List<Lane> lanes = column.type() == Type.STRING
                ? List.of(place(Long.SIZE, usedBits), place(LENGTH_BITS, usedBits))
                : List.of(place(column.bits(), usedBits));
        return new Slot(column.type(), column.nullable() ? place(1, usedBits) : null, lanes);
    }

    private static Lane place(int bits, List<Integer> usedBits) {
        int word = 0;
        while (word < usedBits.size() && usedBits.get(word) + bits > Long.SIZE) {
            word++;
        }
        if (word == usedBits.size()) {
            usedBits.add(0);
        }
        int shift = usedBits.set(word, usedBits.get(word) + bits);
        return new Lane(word * Long.BYTES, shift, bits);
    }
}
