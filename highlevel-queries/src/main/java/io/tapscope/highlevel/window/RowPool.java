package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;

/** Rows that come and go in any order. Each keeps its number, and has {@link Words} that start as 0. */
final class RowPool implements Store {
    /** The number of no row. It is a row of zeros, with words that are 0. */
    static final int NONE = 0;

    /** The word that links free rows. */
    private static final int NEXT_FREE = 0;

    final Words words;

    private final RowStore rows;
    private final int rowBytes;
    private final int wordCount;
    private final long zeros;
    private int firstFree;

    RowPool(Schema schema, int wordCount, Allocator allocator) {
        Layout layout = new Layout(schema);
        this.wordCount = wordCount;
        rows = new RowStore(layout, allocator);
        words = new Words(wordCount, allocator);
        rowBytes = layout.rowBytes();
        zeros = allocator.copyOf(new byte[rowBytes]);
        append(zeros);
    }

    /** Copies a row that is not of this pool. The others, and their strings, may move. */
    int add(long row) {
        if (firstFree == NONE) {
            return append(row);
        }
        int number = firstFree;
        firstFree = words.link(number, NEXT_FREE);
        words.set(number, NEXT_FREE, 0);
        tidy();
        rows.replace(rows.row(number), row);
        return number;
    }

    void remove(int number) {
        // Its strings must not outlast the next collection.
        Memory.zeroRow(rows.row(number), rowBytes);
        Memory.zeroRow(words.rows().row(number), wordCount * Long.BYTES);
        words.set(number, NEXT_FREE, firstFree);
        firstFree = number;
    }

    /** Overwrites a row with a copy of another. No row moves. */
    void replace(int number, long row) {
        rows.replace(rows.row(number), row);
    }

    long row(int number) {
        return rows.row(number);
    }

    StringArena strings() {
        return rows.strings();
    }

    /** Drops the strings that are no longer in use, if they are many. The others may move. */
    void tidy() {
        rows.collectStringsIfDue();
    }

    @Override
    public void clear() {
        rows.clear();
        words.rows().clear();
        firstFree = NONE;
        append(zeros);
    }

    @Override
    public void copyTo(Store twin) {
        RowPool other = (RowPool) twin;
        Store.copy(rows, other.rows);
        Store.copy(words.rows(), other.words.rows());
        other.firstFree = firstFree;
    }

    private int append(long row) {
        rows.makeRoom();
        rows.add(row);
        words.add();
        return rows.size() - 1;
    }
}
