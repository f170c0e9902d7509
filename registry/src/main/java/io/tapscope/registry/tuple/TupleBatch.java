package io.tapscope.registry.tuple;

/** A reusable view of adjacent rows. Receivers read it and never change it, since a stream may have several. */
public final class TupleBatch implements Batch {
    private final int rowBytes;
    private long address;
    private int size;
    private boolean mayBeLate;

    public TupleBatch(Layout layout) {
        rowBytes = layout.rowBytes();
    }

    public TupleBatch wrap(long firstRow, int rows) {
        assert rows <= CAPACITY : rows;
        address = firstRow;
        size = rows;
        return this;
    }

    public long row(int index) {
        return address + (long) index * rowBytes;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean mayBeLate() {
        return mayBeLate;
    }

    /** For rows that were decoded from packets that may be late. */
    public TupleBatch late(boolean possible) {
        mayBeLate = possible;
        return this;
    }
}
