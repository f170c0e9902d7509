package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** A growing array of rows that owns their strings. A row's address holds until the next {@link #makeRoom}. */
public final class RowStore {
    private static final int MAX_ROWS = 1 << 30;
    private static final long GARBAGE_FLOOR_BYTES = 256 << 10;

    private final Layout layout;
    private final Allocator allocator;
    private final int rowBytes;
    private final TupleBatch view;
    private StringArena strings;
    private long liveStringBytes;
    private long address;
    private int capacity = Batch.CAPACITY;
    private int size;

    /** Removed rows before the first. Moving the others at each removal would cost their number each time. */
    private int skipped;

    public RowStore(Layout layout, Allocator allocator) {
        this.layout = layout;
        this.allocator = allocator;
        rowBytes = layout.rowBytes();
        view = new TupleBatch(layout);
        strings = new StringArena(allocator);
        address = allocator.allocate((long) capacity * rowBytes);
    }

    public Layout layout() {
        return layout;
    }

    public Allocator allocator() {
        return allocator;
    }

    public int size() {
        return size;
    }

    public long row(int index) {
        return address + (long) index * rowBytes;
    }

    public StringArena strings() {
        return strings;
    }

    /** Prepares for up to a batch of calls to {@link #add}. */
    public void makeRoom() {
        boolean grows = mustGrow();
        if (isFull()) {
            moveToFront();
        }
        if (grows) {
            if (capacity == MAX_ROWS) {
                throw new LimitException("it holds over " + MAX_ROWS + " rows; group by a shorter window");
            }
            resize(2 * capacity);
        }
        collectStringsIfDue();
    }

    /** Dropped rows and replaced values leave strings behind. Collecting at each doubling keeps the cost linear. */
    public void collectStringsIfDue() {
        if (hasMuchGarbage()) {
            collectStrings();
        }
    }

    public void add(long row) {
        assert skipped + size < capacity : size;
        long copy = row(size++);
        Memory.copyRow(row, copy, rowBytes);
        if (layout.hasStrings()) {
            liveStringBytes += adoptStrings(copy);
        }
    }

    /** Adds up to a batch of rows, after making room for them. */
    public void addAll(TupleBatch batch) {
        makeRoom();
        Memory.copy(batch.row(0), row(size), (long) batch.size() * rowBytes);
        for (int i = 0; layout.hasStrings() && i < batch.size(); i++) {
            liveStringBytes += adoptStrings(row(size + i));
        }
        size += batch.size();
    }

    /** Overwrites a row of this store, given by its address, with a copy of another. */
    public void replace(long held, long row) {
        Memory.copyRow(row, held, rowBytes);
        if (layout.hasStrings()) {
            adoptStrings(held);
        }
    }

    public void removeFirst(int count) {
        address = row(count);
        skipped += count;
        truncate(size - count);
    }

    /** Removes the rows whose numbers fail a test, which is asked once for each, in order. */
    public void retain(IntPredicate wanted) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (wanted.test(i)) {
                move(i, kept++);
            }
        }
        truncate(kept);
    }

    public int indexOf(long row) {
        return (int) ((row - address) / rowBytes);
    }

    /** Moves a row down, over one that is no longer wanted. */
    public void move(int from, int to) {
        Memory.copyRow(row(from), row(to), rowBytes);
    }

    public void truncate(int rows) {
        liveStringBytes = size == 0 ? 0 : liveStringBytes / size * rows;
        size = rows;
        if (rows == 0) {
            moveToFront();
            strings.clear();
        }
    }

    /** Removes all rows and gives their memory back. */
    public void clear() {
        strings.release();
        truncate(0);
        if (capacity > Batch.CAPACITY) {
            resize(Batch.CAPACITY);
        }
    }

    /** What the next {@link #makeRoom} may allocate. */
    public long growthBytes() {
        return (mustGrow() ? (long) capacity * rowBytes : 0) + (hasMuchGarbage() ? strings.usedBytes() : 0);
    }

    public void forEachBatch(Consumer<TupleBatch> action) {
        for (int from = 0; from < size; from += Batch.CAPACITY) {
            action.accept(view.wrap(row(from), Math.min(Batch.CAPACITY, size - from)));
        }
    }

    private boolean isFull() {
        return skipped + size + Batch.CAPACITY > capacity;
    }

    /** Moving the rows to the front must free a good part, or it would soon be due again. */
    private boolean mustGrow() {
        return isFull() && (size + Batch.CAPACITY > capacity || skipped < capacity / 4);
    }

    private void moveToFront() {
        if (skipped > 0) {
            long front = row(-skipped);
            Memory.copy(address, front, (long) size * rowBytes);
            address = front;
            skipped = 0;
        }
    }

    private boolean hasMuchGarbage() {
        return strings.usedBytes() > 2 * liveStringBytes + GARBAGE_FLOOR_BYTES + size;
    }

    private void resize(int rows) {
        address = allocator.resize(address, (long) rows * rowBytes);
        capacity = rows;
    }

    private void collectStrings() {
        StringArena old = strings;
        strings = new StringArena(allocator);
        for (int i = 0; i < size; i++) {
            adoptStrings(row(i));
        }
        liveStringBytes = strings.usedBytes();
        old.release();
    }

    private long adoptStrings(long row) {
        long bytes = layout.stringBytes(row);
        layout.moveStrings(row, strings.reserve(bytes), 0);
        return bytes;
    }
}
