package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.Collections;

/** A few numbers for each row of a store, such as its links to other rows. */
final class Words implements Store {
    private final RowStore rows;
    private final long zeros;

    Words(int count, Allocator allocator) {
        Column word = new Column("word", Type.INT, false, Long.SIZE, Ordering.NONE);
        rows = new RowStore(new Layout(new Schema(Collections.nCopies(count, word), 0)), allocator);
        zeros = allocator.copyOf(new byte[count * Long.BYTES]);
    }

    /** Gives the next row its numbers, which are 0. */
    void add() {
        rows.makeRoom();
        rows.add(zeros);
    }

    long get(int row, int word) {
        return Memory.word(rows.row(row) + (long) word * Long.BYTES);
    }

    /** A word that holds the number of a row. */
    int link(int row, int word) {
        return (int) get(row, word);
    }

    void set(int row, int word, long value) {
        Memory.putWord(rows.row(row) + (long) word * Long.BYTES, value);
    }

    /** Returns the new value. */
    long increase(int row, int word, long amount) {
        long value = get(row, word) + amount;
        set(row, word, value);
        return value;
    }

    RowStore rows() {
        return rows;
    }

    @Override
    public void clear() {
        rows.clear();
    }

    @Override
    public void copyTo(Store twin) {
        Store.copy(rows, ((Words) twin).rows);
    }
}
