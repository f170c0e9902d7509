package io.tapscope.appliance.sink;

import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import io.tapscope.rts.sink.Sink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes rows as IPFIX records (RFC 7011), taking each information element from the column of its name. */
final class IpfixRecords {
    private static final int FIRST_TEMPLATE = 256;
    private static final int FLOW_START_MILLISECONDS = 152;
    private static final int FLOW_END_MILLISECONDS = 153;

    private static final List<Element> ELEMENTS = List.of(
            new Element("srcIP", "destIP", Type.IP, 8, 27),
            new Element("destIP", "srcIP", Type.IP, 12, 28),
            new Element("next_hop", "", Type.IP, 15, 62),
            new Element("srcPort", "destPort", Type.INT, 7, 2),
            new Element("destPort", "srcPort", Type.INT, 11, 2),
            new Element("protocol", "protocol", Type.INT, 4, 1),
            new Element("src_packets packets", "dest_packets", Type.INT, 2, 8),
            new Element("src_bytes bytes", "dest_bytes", Type.INT, 1, 8),
            new Element("src_flags flags", "dest_flags", Type.INT, 6, 2),
            new Element("tos", "", Type.INT, 5, 1),
            new Element("vlan", "vlan", Type.INT, 58, 2),
            new Element("input", "output", Type.INT, 10, 4),
            new Element("output", "input", Type.INT, 14, 4),
            new Element("src_as", "dest_as", Type.INT, 16, 4),
            new Element("dest_as", "src_as", Type.INT, 17, 4),
            new Element("srcMAC", "destMAC", Type.MAC, 56, 6),
            new Element("destMAC", "srcMAC", Type.MAC, 80, 6));

    private final Schema schema;
    private final Layout layout;
    private final List<Mapped> fields = new ArrayList<>();
    private final RowTimes times;
    private final @Nullable Slot start;
    private final @Nullable Slot duration;
    private final int firstTemplate;

    /**
     * An element of the IANA registry.
     *
     * @param columns the first of these that the rows have
     * @param reverse its column for the way back
     * @param size its bytes or, for an address, the number of its IPv6 twin
     */
    private record Element(String columns, String reverse, Type type, int id, int size) {}

    private record Mapped(Element element, Slot slot) {}

    /** For the rows as they are or, if {@code reverse}, for the way back of two-way flows. */
    IpfixRecords(Sink.Subject subject, boolean reverse) {
        schema = subject.schema();
        layout = new Layout(schema);
        times = new RowTimes(subject);
        // As the time column, such as tb * 60 AS start, it has a unit of its own.
        boolean isCoarse = subject.shape().unitNanos() > 1 && subject.shape().timeColumn() == schema.find("start");
        start = isCoarse ? null : slot("start", Type.INT);
        duration = slot("duration", Type.INT);
        firstTemplate = FIRST_TEMPLATE + (reverse ? 64 : 0);
        for (Element element : ELEMENTS) {
            Slot slot = slot(reverse ? element.reverse : element.columns, element.type);
            if (slot != null) {
                fields.add(new Mapped(element, slot));
            }
        }
        if (!reverse
                && (slot("srcIP destIP", Type.IP) == null
                        || slot("src_packets packets src_bytes bytes", Type.INT) == null)) {
            throw new IllegalArgumentException(
                    "IPFIX needs the column srcIP or destIP, and packets or bytes; name them so with AS");
        }
        if (start == null && !subject.shape().hasTime()) {
            throw new IllegalArgumentException(
                    "IPFIX needs a time: select the column start, in nanoseconds, or a window that has no parameter");
        }
    }

    /** The first of these columns that the rows have; null if there is none. */
    @Nullable
    Slot slot(String names, Type type) {
        for (String name : names.split(" ", -1)) {
            int column = schema.find(name);
            if (column >= 0) {
                Type given = schema.column(column).type();
                if (given != type && !(type == Type.INT && given.isInteger())) {
                    throw new IllegalArgumentException("for IPFIX, the column " + name + " must be of type " + type);
                }
                return layout.slot(column);
            }
        }
        return null;
    }

    /** The families of a row's addresses choose its template. */
    int templateOf(long row) {
        int families = 0;
        for (Mapped field : fields) {
            families = field.element.type == Type.IP ? families << 2 | familyOf(field, row) : families;
        }
        return firstTemplate + families;
    }

    void putTemplate(long row, ByteBuffer out) {
        int head = out.position();
        out.putShort((short) templateOf(row)).putShort((short) 0);
        for (Mapped field : fields) {
            Element element = field.element;
            if (element.type != Type.IP) {
                out.putShort((short) element.id).putShort((short) element.size);
            } else if (familyOf(field, row) != 0) {
                boolean isV4 = familyOf(field, row) == IpAddress.V4;
                out.putShort((short) (isV4 ? element.id : element.size)).putShort((short) (isV4 ? 4 : 16));
            }
        }
        out.putShort((short) FLOW_START_MILLISECONDS).putShort((short) Long.BYTES);
        out.putShort((short) FLOW_END_MILLISECONDS).putShort((short) Long.BYTES);
        out.putShort(head + 2, (short) ((out.position() - head) / 4 - 1));
    }

    /** A number that is NULL goes as 0, and an address is left out. */
    void putRecord(long row, long clockNanos, ByteBuffer out) {
        for (int i = 0; i < fields.size(); i++) {
            Mapped field = fields.get(i);
            if (field.element.type != Type.IP) {
                long value = field.slot.lane(0).read(row);
                for (int shift = Byte.SIZE * (field.element.size - 1); shift >= 0; shift -= Byte.SIZE) {
                    out.put((byte) (value >>> shift));
                }
            } else if (familyOf(field, row) == IpAddress.V4) {
                out.putInt((int) field.slot.lane(2).read(row));
            } else if (familyOf(field, row) == IpAddress.V6) {
                out.putLong(field.slot.lane(1).read(row))
                        .putLong(field.slot.lane(2).read(row));
            }
        }
        boolean hasStart = start != null && !start.isNull(row);
        long first = start != null && hasStart ? start.lane(0).read(row) : times.startOf(row, clockNanos);
        long length =
                duration != null ? duration.lane(0).read(row) : hasStart ? 0 : Math.max(0, times.windowNanos() - 1);
        out.putLong(first / 1_000_000).putLong((first + length) / 1_000_000);
    }

    private static int familyOf(Mapped field, long row) {
        return (int) field.slot.lane(0).read(row);
    }
}
