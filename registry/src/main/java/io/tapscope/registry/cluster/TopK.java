package io.tapscope.registry.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;

/** A query that wants, of each window, only the groups with the largest totals of one count or sum. */
public final class TopK {
    private final Schema schema;
    private final int column;
    private final int wanted;
    private final Layout layout;

    /** The {@code schema} is that of the partial aggregates, and the {@code column} is never negative. */
    public TopK(Schema schema, int column, int wanted) {
        this.schema = schema;
        this.column = column;
        this.wanted = wanted;
        layout = new Layout(schema);
    }

    public Schema schema() {
        return schema;
    }

    public int wanted() {
        return wanted;
    }

    /** NULL counts as 0, and a sum that has overflowed as nearly the largest number. */
    public long valueOf(long row) {
        long value = layout.slot(column).lane(0).read(row);
        return value < 0 ? Long.MAX_VALUE - 1 : Math.min(value, Long.MAX_VALUE - 1);
    }

    /** What tells a group from all others, with a char for each byte. */
    public String keyOf(long row) {
        ByteBuffer key =
                ByteBuffer.allocate(schema.keyColumns() * (1 + 3 * Long.BYTES) + (int) layout.stringBytes(row));
        for (int i = 0; i < schema.keyColumns(); i++) {
            Slot slot = layout.slot(i);
            key.put((byte) (slot.isNull(row) ? 0 : 1));
            if (slot.type() == Type.STRING) {
                int length = (int) slot.lane(1).read(row);
                key.putInt(length).put(Memory.read(slot.lane(0).read(row), length));
            } else {
                slot.lanes().forEach(lane -> key.putLong(lane.read(row)));
            }
        }
        return new String(key.array(), 0, key.position(), ISO_8859_1);
    }
}
