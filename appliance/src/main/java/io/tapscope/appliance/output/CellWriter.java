package io.tapscope.appliance.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;

/** Writes the values of one column. */
public final class CellWriter {
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    private final Slot slot;
    private final Type type;
    private final Escaping escaping;
    private final boolean quoted;
    private final Lane first;
    private final Lane second;
    private final Lane last;

    CellWriter(Slot slot, Escaping escaping) {
        this.slot = slot;
        this.escaping = escaping;
        type = slot.type();
        quoted = escaping == Escaping.JSON && (type == Type.IP || type == Type.MAC);
        first = slot.lane(0);
        second = slot.lane(Math.min(1, type.lanes() - 1));
        last = slot.lane(type.lanes() - 1);
    }

    /** One that gives the text of a table's cells. */
    public static CellWriter plain(Slot slot) {
        return new CellWriter(slot, Escaping.PLAIN);
    }

    /** Empty for NULL. */
    public String text(long row) {
        byte[] bytes = new byte[room(row)];
        return new String(bytes, 0, write(row, bytes, 0), UTF_8);
    }

    /** The room that this cell may need. */
    int room(long row) {
        return type == Type.STRING ? Escaping.room(second.read(row) + 1) : ValueText.MAX_BYTES + 2;
    }

    /** The room that the cells of this row may need. */
    static int room(Layout layout, int columns, long row) {
        return columns * (ValueText.MAX_BYTES + 2) + Escaping.room(layout.stringBytes(row));
    }

    int write(long row, byte[] out, int at) {
        if (slot.isNull(row)) {
            return escaping == Escaping.JSON ? ValueText.literal(NULL, out, at) : at;
        }
        if (type == Type.STRING) {
            return escaping.write(first.read(row), second.read(row), out, at);
        }
        if (quoted) {
            out[at++] = '"';
        }
        at = type == Type.IP
                ? ValueText.address(first.read(row), second.read(row), last.read(row), out, at)
                : ValueText.scalar(type, first.read(row), out, at);
        if (quoted) {
            out[at++] = '"';
        }
        return at;
    }
}
