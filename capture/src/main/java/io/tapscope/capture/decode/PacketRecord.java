package io.tapscope.capture.decode;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;

/**
 * The bytes of the column {@code packet}: the timestamp, the length on the wire and the LINKTYPE number, in network
 * order, and then the frame. Journals keep them, so the layout is fixed.
 */
public final class PacketRecord {
    /** The name by which a query asks for it. */
    public static final String NAME = "packet";

    public static final int FRAME_OFFSET = 14;

    private static final int WIRE_LENGTH_OFFSET = 8;
    private static final int LINK_TYPE_OFFSET = 12;
    private static final LinkType[] LINK_TYPES = LinkType.values();

    private PacketRecord() {}

    /** Where rows have it; -1 if they do not. */
    public static int columnIn(Schema schema) {
        int column = schema.find(NAME);
        return column >= 0 && schema.column(column).type() == Type.STRING ? column : -1;
    }

    /** Writes what stands before the frame. */
    public static void writeHead(long record, long nanos, long wireLength, int linkCode) {
        put(record, nanos, Long.BYTES);
        put(record + WIRE_LENGTH_OFFSET, wireLength, Integer.BYTES);
        put(record + LINK_TYPE_OFFSET, LINK_TYPES[linkCode].number(), Short.BYTES);
    }

    public static long nanos(long record) {
        return Memory.u64(record);
    }

    public static long wireLength(long record) {
        return Memory.u32(record + WIRE_LENGTH_OFFSET);
    }

    public static int linkNumber(long record) {
        return Memory.u16(record + LINK_TYPE_OFFSET);
    }

    private static void put(long at, long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            Memory.putByte(at + i, (int) (value >>> (Byte.SIZE * (bytes - 1 - i))));
        }
    }
}
