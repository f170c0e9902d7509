package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;

/**
 * A row for each key, with {@link Words} that start as 0. A key whose {@link #SIZE} is 0 is as good as absent, and goes
 * at some {@link #sweep}.
 */
final class KeyedRows implements Store {
    /** The word that counts what a key holds. */
    static final int SIZE = 0;

    private static final int FEWEST_WORTH_SWEEPING = 512;

    final Words words;

    private final GroupTable table;

    private int alive;

    KeyedRows(Schema schema, Grouper grouper, int wordCount, Allocator allocator) {
        table = new GroupTable(new Layout(schema), grouper, allocator);
        words = new Words(wordCount, allocator);
    }

    /** The number of a row's key. If the key is new, a copy of the row stands for it. Rows may move. */
    int numberOf(long row) {
        prepare(row, 1);
        return numberOf(0, row);
    }

    /** Readies up to a batch of adjacent rows for {@link #numberOf(int, long)}. */
    void prepare(long rows, int count) {
        table.prepare(rows, count);
    }

    int numberOf(int prepared, long row) {
        long found = table.find(prepared, row);
        if (found != 0) {
            return rows().indexOf(found);
        }
        words.add();
        return count() - 1;
    }

    /** Keys have the numbers up to this one. */
    int count() {
        return rows().size();
    }

    boolean isEmpty() {
        return alive == 0;
    }

    long row(int number) {
        return rows().row(number);
    }

    RowStore rows() {
        return table.groups();
    }

    long size(int number) {
        return words.get(number, SIZE);
    }

    /** Returns the new size. */
    long grow(int number, long amount) {
        long size = words.increase(number, SIZE, amount);
        alive += (size == 0 ? 0 : 1) - (size == amount ? 0 : 1);
        return size;
    }

    /** Whether the keys that hold nothing are many, and the majority. */
    boolean isSweepDue() {
        return count() >= FEWEST_WORTH_SWEEPING && count() > 2L * alive;
    }

    /** Removes the keys that hold nothing if that is due, which renumbers the others. */
    void sweep() {
        if (isSweepDue()) {
            table.retain(number -> size(number) != 0);
            words.rows().retain(number -> size(number) != 0);
        }
    }

    @Override
    public void clear() {
        table.seal(false);
        table.clear();
        words.rows().clear();
        alive = 0;
    }

    @Override
    public void copyTo(Store twin) {
        KeyedRows other = (KeyedRows) twin;
        table.seal(false);
        for (int number = 0; number < count(); number++) {
            other.numberOf(row(number));
        }
        Store.copy(words.rows(), other.words.rows());
        other.alive = alive;
    }
}
