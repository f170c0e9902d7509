package io.tapscope.highlevel.mining;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.io.Serializable;
import java.util.Arrays;

/** A value of any type, or NULL. It is comparable so that a hash map stays fast if a sender makes keys collide. */
final class Key implements Comparable<Key>, Serializable {
    private static final long serialVersionUID = 1L;
    private static final int LANES = 3;

    /** The lanes of anything but a string, and then a word that is 0 for NULL. */
    private final long[] words = new long[LANES + 1];

    private byte[] text = {};
    private int textLength;

    /** Takes the value of a row, which must not happen while it is in a map. */
    void read(Slot slot, long row) {
        words[LANES] = slot.isNull(row) ? 0 : 1;
        if (slot.type() == Type.STRING) {
            textLength = (int) slot.lane(1).read(row);
            text = text.length < textLength ? new byte[textLength] : text;
            Memory.read(slot.lane(0).read(row), text, textLength);
        } else {
            for (int lane = 0; lane < slot.lanes().size(); lane++) {
                words[lane] = slot.lane(lane).read(row);
            }
        }
    }

    void write(RowBuffer rows, int column, Type type, StringArena strings) {
        if (words[LANES] == 0) {
            return;
        }
        switch (type) {
            case STRING -> rows.setString(column, strings.copyOf(text), textLength);
            case IP -> rows.setAddress(column, new IpAddress(words[0], words[1], words[2]));
            default -> rows.set(column, words[0]);
        }
    }

    Key copy() {
        Key copy = new Key();
        System.arraycopy(words, 0, copy.words, 0, words.length);
        copy.text = Arrays.copyOf(text, textLength);
        copy.textLength = textLength;
        return copy;
    }

    int textLength() {
        return textLength;
    }

    @Override
    public int compareTo(Key other) {
        int order = Arrays.compare(words, other.words);
        return order != 0 ? order : Arrays.compare(text, 0, textLength, other.text, 0, other.textLength);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && compareTo(key) == 0;
    }

    @Override
    public int hashCode() {
        int hash = Arrays.hashCode(words);
        for (int i = 0; i < textLength; i++) {
            hash = 31 * hash + text[i];
        }
        return hash;
    }
}
