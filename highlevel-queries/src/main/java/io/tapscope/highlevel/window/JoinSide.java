package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;
import java.util.List;

/** One relation of a join: each different row once, with its number of copies, in a chain for the hash of its keys. */
final class JoinSide {
    // The words of a row.
    private static final int NEXT = 0;
    private static final int PREVIOUS = 1;
    private static final int COPIES = 2;
    private static final int MATCHES = 3;

    /** The word of a chain that has its first row, and the word of a value that has the row with that value. */
    private static final int ROW = 1;

    final int rowBytes;

    private final KeyedRows values;
    private final KeyedRows chains;
    private final RowPool rows;

    JoinSide(JoinStage.Input input, Grouper byHash, Allocator allocator) {
        Schema schema = input.schema();
        rowBytes = new Layout(schema).rowBytes();
        values = new KeyedRows(schema, input.byValue(), ROW + 1, allocator);
        chains = new KeyedRows(JoinStage.HASH, byHash, ROW + 1, allocator);
        rows = new RowPool(schema, MATCHES + 1, allocator);
    }

    /** The row has so many {@code matches} on the other side. */
    void change(long row, long times, long matches) {
        values.sweep();
        int value = values.numberOf(row);
        long copies = values.grow(value, times);
        if (copies == times) {
            values.words.set(value, ROW, link(row));
        }
        int number = values.words.link(value, ROW);
        rows.words.set(number, COPIES, copies);
        rows.words.set(number, MATCHES, matches);
        if (copies == 0) {
            unlink(number, chainOf(row));
        }
    }

    /** The first row with the hash that a row of either side has, or {@link RowPool#NONE}. */
    int firstLike(long row) {
        return chains.words.link(chainOf(row), ROW);
    }

    int next(int number) {
        return rows.words.link(number, NEXT);
    }

    long row(int number) {
        return rows.row(number);
    }

    long copies(int number) {
        return rows.words.get(number, COPIES);
    }

    /** Returns their new number. */
    long addMatches(int number, long more) {
        return rows.words.increase(number, MATCHES, more);
    }

    void replay(Changes to) {
        for (int value = 0; value < values.count(); value++) {
            if (values.size(value) > 0) {
                to.accept(values.row(value), values.size(value));
            }
        }
    }

    List<Store> stores() {
        return List.of(values, chains, rows);
    }

    private int chainOf(long row) {
        chains.sweep();
        return chains.numberOf(row);
    }

    private int link(long row) {
        int chain = chainOf(row);
        int number = rows.add(row);
        int next = chains.words.link(chain, ROW);
        rows.words.set(number, NEXT, next);
        if (next != RowPool.NONE) {
            rows.words.set(next, PREVIOUS, number);
        }
        chains.words.set(chain, ROW, number);
        chains.grow(chain, 1);
        return number;
    }

    private void unlink(int number, int chain) {
        int previous = rows.words.link(number, PREVIOUS);
        int next = next(number);
        if (previous == RowPool.NONE) {
            chains.words.set(chain, ROW, next);
        } else {
            rows.words.set(previous, NEXT, next);
        }
        if (next != RowPool.NONE) {
            rows.words.set(next, PREVIOUS, previous);
        }
        chains.grow(chain, -1);
        rows.remove(number);
    }
}
