package io.tapscope.registry.tuple;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of the current row, valid only during the call that delivers it; {@link #values} makes a copy. Columns count
 * from 0. Reading a number by its position allocates nothing.
 */
public class RowView {
    private final Schema schema;
    private final Slot[] slots;
    private final Lane[][] lanes;
    private long address;

    public RowView(Schema schema) {
        this(schema, 0, schema.size());
    }

    /** Shows only the columns from {@code first} up to {@code end}. */
    public RowView(Schema schema, int first, int end) {
        this.schema = new Schema(schema.columns().subList(first, end), 0);
        slots = IntStream.range(first, end).mapToObj(new Layout(schema)::slot).toArray(Slot[]::new);
        lanes = Stream.of(slots).map(slot -> slot.lanes().toArray(Lane[]::new)).toArray(Lane[][]::new);
    }

    /** Shows the row at this address, or none if it is 0. */
    public final RowView at(long row) {
        address = row;
        return this;
    }

    public boolean isNull(int column) {
        return slots[column].isNull(address());
    }

    /** An int, the bits of a ullong, or a bool as 0 or 1. The value must not be NULL. */
    public long getLong(int column) {
        return present(column, slots[column].type().isInteger(), "an integer")
                .lane(0)
                .read(address);
    }

    public long getLong(String column) {
        return getLong(schema.indexOf(column));
    }

    /** The 64 bits of any value but a string or an IP address. It must not be NULL. */
    public long getBits(int column) {
        return present(column, slots[column].type().lanes() == 1, "a number")
                .lane(0)
                .read(address);
    }

    /** One of the lanes that {@link Type} describes, of a value of any type. Those of NULL are 0. */
    public long getLane(int column, int lane) {
        return lanes[column][lane].read(address());
    }

    /** A float, which must not be NULL. */
    public double getDouble(int column) {
        return Double.longBitsToDouble(present(column, slots[column].type() == Type.FLOAT, "a float")
                .lane(0)
                .read(address));
    }

    /** The exact bytes of a string, which must not be NULL. */
    public byte[] getBytes(int column) {
        Slot slot = present(column, slots[column].type() == Type.STRING, "a string");
        return Memory.read(slot.lane(0).read(address), (int) slot.lane(1).read(address));
    }

    /**
     * Any value: null, a Boolean, a Long, a BigInteger for a ullong, a Double, an {@link IpAddress}, or a String for a
     * hardware address or for a string read as UTF-8.
     */
    public @Nullable Object get(int column) {
        Slot slot = slots[column];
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

    private Slot present(int column, boolean fits, String wanted) {
        if (!fits || isNull(column)) {
            throw new IllegalStateException(
                    "column " + schema.column(column) + (fits ? " is NULL here" : " is not " + wanted));
        }
        return slots[column];
    }

    private long address() {
        if (address == 0) {
            throw new IllegalStateException("a row is valid only during the call that delivers it; keep its values()");
        }
        return address;
    }
}
