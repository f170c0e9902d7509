package io.tapscope.registry.tuple;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.Objects;

/** Up to a batch of rows that ordinary code fills, column by column. Strings are referred to, not copied. */
public final class RowBuffer {
    private final Layout layout;
    private final TupleBatch batch;
    private final long address;
    private int size;
    private long row;

    public RowBuffer(Schema schema, Allocator allocator) {
        layout = new Layout(schema);
        batch = new TupleBatch(layout);
        address = allocator.allocate((long) Batch.CAPACITY * layout.rowBytes());
    }

    public boolean isFull() {
        return size == Batch.CAPACITY;
    }

    /** Starts a row of NULLs, which the setters then fill. */
    public void add() {
        Objects.checkIndex(size, Batch.CAPACITY);
        row = address + (long) size++ * layout.rowBytes();
        Memory.zeroRow(row, layout.rowBytes());
    }

    public void set(int column, long value) {
        present(column).lane(0).write(row, value);
    }

    public void setString(int column, long bytes, long length) {
        set(column, bytes);
        layout.slot(column).lane(1).write(row, length);
    }

    public void setAddress(int column, IpAddress address) {
        set(column, address.family());
        layout.slot(column).lane(1).write(row, address.high());
        layout.slot(column).lane(2).write(row, address.low());
    }

    /** Takes a value of the same type from a row of another layout. */
    public void copy(int column, Slot from, long fromRow) {
        if (!from.isNull(fromRow)) {
            Slot to = present(column);
            for (int lane = 0; lane < from.lanes().size(); lane++) {
                to.lane(lane).write(row, from.lane(lane).read(fromRow));
            }
        }
    }

    /** The rows so far, valid until the next {@link #add}, which starts anew. */
    public TupleBatch take() {
        batch.wrap(address, size);
        size = 0;
        return batch;
    }

    private Slot present(int column) {
        Slot slot = layout.slot(column);
        // The family of an address is its presence.
        if (slot.presence() != null && slot.type() != Type.IP) {
            slot.presence().write(row, 1);
        }
        return slot;
    }
}
