package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A view of the current row, valid only during the call that delivers it; {@link #values} makes a copy. Columns count
 * from 0. Reading a number by its position allocates nothing.
 */
public final class Row {
    private final Schema schema;
    private final Layout layout;
    private long address;

    Row(Schema schema) {
        this.schema = schema;
        layout = new Layout(schema);
    }

    public boolean isNull(int column) {
        return layout.slot(column).isNull(address());
    }

    /** An int, the bits of a ullong, or a bool as 0 or 1. The value must not be NULL. */
    public long getLong(int column) {
        return present(column, layout.slot(column).type().isInteger(), "an integer")
                .lane(0)
                .read(address);
    }

    public long getLong(String column) {
        return getLong(schema.indexOf(column));
    }

    /** A float, which must not be NULL. */
    public double getDouble(int column) {
        return Double.longBitsToDouble(present(column, layout.slot(column).type() == Type.FLOAT, "a float")
                .lane(0)
                .read(address));
    }

    /** The exact bytes of a string, which must not be NULL. */
    public byte[] getBytes(int column) {
        Slot slot = present(column, layout.slot(column).type() == Type.STRING, "a string");
        return Memory.read(slot.lane(0).read(address), (int) slot.lane(1).read(address));
    }

    /**
     * Any value: null, a Boolean, a Long, a BigInteger for a ullong, a Double, an {@link IpAddress}, or a String for a
     * hardware address or for a string read as UTF-8.
     */
    public @Nullable Object get(int column) {
        Slot slot = layout.slot(column);
        if (isNull(column)) {
            return null;
        }
        long first = slot.lane(0).read(address);
        return switch (slot.type()) {
            case BOOL -> first != 0;
            case INT -> first;
            case ULLONG -> new BigInteger(Long.toUnsignedString(first));
            case FLOAT -> getDouble(column);
            case IP ->
                new IpAddress(first, slot.lane(1).read(address), slot.lane(2).read(address));
            case MAC -> ValueText.toString(Type.MAC, first);
            case STRING -> new String(getBytes(column), UTF_8);
        };
    }

    public @Nullable Object get(String column) {
        return get(schema.indexOf(column));
    }

    /** A copy of all values, as {@link #get} gives them. */
    public List<@Nullable Object> values() {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 0; column < schema.size(); column++) {
            values.add(get(column));
        }
        return values;
    }

    @Override
    public String toString() {
        return address == 0 ? "a row that is no longer valid" : values().toString();
    }

    /** Shows each row of a batch in turn. */
    void forEach(TupleBatch batch, Consumer<Row> action) {
        try {
            for (int i = 0; i < batch.size(); i++) {
                address = batch.row(i);
                action.accept(this);
            }
        } finally {
            address = 0;
        }
    }

    private Slot present(int column, boolean fits, String wanted) {
        if (!fits || isNull(column)) {
            throw new IllegalStateException(
                    "column " + schema.column(column) + (fits ? " is NULL here" : " is not " + wanted));
        }
        return layout.slot(column);
    }

    private long address() {
        if (address == 0) {
            throw new IllegalStateException("a row is valid only during the call that delivers it; keep its values()");
        }
        return address;
    }
}
