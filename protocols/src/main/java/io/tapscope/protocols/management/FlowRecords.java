package io.tapscope.protocols.management;

import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.type.IpAddress;
import org.jspecify.annotations.Nullable;

/** Reads flow records by their template. The elements have the numbers of IANA's IPFIX registry. */
final class FlowRecords {
    static final Attributes COLUMNS = new Attributes();
    private static final int EXPORTER =
            COLUMNS.address("exporter", "Its sender; the addresses, ports and protocol above are the flow's");
    private static final int VERSION = COLUMNS.integer("version", 4, "5, 9, or 10 for IPFIX");
    private static final int DOMAIN =
            COLUMNS.integer("domain", 32, "The exporter's engine, source ID or observation domain");
    private static final int PACKETS = COLUMNS.integer("packets", 63, "As stated, without scaling for sampling");
    private static final int BYTES = COLUMNS.integer("bytes", 63, "Likewise");
    private static final int START = COLUMNS.integer(
            "start", 63, "Timestamp of the flow's first packet; `time` is when the record could be read");
    private static final int DURATION = COLUMNS.integer("duration", 63, "Nanoseconds until its last");
    private static final int FLAGS = COLUMNS.integer("flags", 8, "TCP flags");
    private static final int SERVICE = COLUMNS.integer("tos", 8, "Type of service");
    private static final int INPUT = COLUMNS.integer("input", 32, "Index of the interface");
    private static final int OUTPUT = COLUMNS.integer("output", 32, "Likewise");
    private static final int SOURCE_AS = COLUMNS.integer("src_as", 32, "Autonomous system");
    private static final int DESTINATION_AS = COLUMNS.integer("dest_as", 32, "Likewise");
    private static final int NEXT_HOP = COLUMNS.address("next_hop", "The next router");
    private static final int LABEL = COLUMNS.integer("mpls_label", 20, "The top label");
    private static final int SAMPLING =
            COLUMNS.integer("sampling", 32, "One packet in so many, if the record or its header says so");

    private static final int VARIABLE = 0xffff;
    private static final long MILLISECOND = 1_000_000;
    private static final long NTP_TO_UNIX_SECONDS = 2_208_988_800L;

    private final Rows rows;
    private long start;
    private long end;
    /** A bit for each column that the record has given an address other than zero. */
    private long addressed;

    /** What the header of a datagram says. IPFIX has no {@code uptimeMillis}, which is then -1. */
    record Export(int version, long domain, long nanos, long uptimeMillis, int sampling) {}

    FlowRecords(Rows rows) {
        this.rows = rows;
    }

    /** What is shorter than a record at the end of a set is padding. */
    void read(Packet packet, Export export, int[] template, Cursor set) {
        int shortest = 0;
        for (int i = 1; i < template.length; i += 2) {
            shortest += template[i] == VARIABLE ? 1 : template[i];
        }
        while (shortest > 0 && set.length() >= shortest) {
            rows.beginBare(packet, packet.nanos())
                    .set(EXPORTER, packet.source())
                    .set(VERSION, export.version)
                    .set(DOMAIN, export.domain)
                    .setIfKnown(SAMPLING, export.sampling == 0 ? -1 : export.sampling);
            start = -1;
            end = -1;
            addressed = 0;
            for (int i = 0; i < template.length; i += 2) {
                int length = template[i + 1] == VARIABLE ? set.u8() : template[i + 1];
                element(
                        template[i],
                        set.take(template[i + 1] == VARIABLE && length == 255 ? set.u16() : length),
                        export);
            }
            rows.setIfKnown(START, start)
                    .setIfKnown(DURATION, start < 0 ? -1 : end - start)
                    .end();
        }
    }

    private void element(int id, Cursor value, Export export) {
        int width = value.length();
        IpAddress address = width == 4 || width == 16 ? value.fork().address(width) : null;
        long number = value.number(width);
        switch (id) {
            case 8, 27 -> setAddress(Attributes.SOURCE, address);
            case 12, 28 -> setAddress(Attributes.DESTINATION, address);
            case 15, 62 -> setAddress(NEXT_HOP, address);
            case 7 -> rows.set(Attributes.SOURCE_PORT, number);
            case 11 -> rows.set(Attributes.DESTINATION_PORT, number);
            case 4 -> rows.set(Attributes.PROTOCOL, number);
            case 1, 85 -> rows.setIfKnown(BYTES, number);
            case 2, 86 -> rows.setIfKnown(PACKETS, number);
            case 5 -> rows.set(SERVICE, number);
            case 6 -> rows.set(FLAGS, number);
            case 10 -> rows.set(INPUT, number);
            case 14 -> rows.set(OUTPUT, number);
            case 16 -> rows.set(SOURCE_AS, number);
            case 17 -> rows.set(DESTINATION_AS, number);
            case 70 -> rows.set(LABEL, number >>> 4);
            case 34, 50, 305 -> rows.set(SAMPLING, number);
            case 22, 150, 152, 154, 156 -> start = nanosOf(id, number, export);
            case 21, 151, 153, 155, 157 -> end = nanosOf(id, number, export);
            default -> {}
        }
    }

    /** A template may have fields for both families, with zeros in those that do not apply. */
    private void setAddress(int column, @Nullable IpAddress address) {
        if (address != null && (addressed >> column & 1) == 0) {
            rows.set(column, address);
            addressed |= (address.high() | address.low()) == 0 ? 0 : 1L << column;
        }
    }

    /** The uptime wraps after 49 days. */
    private static long nanosOf(int id, long value, Export export) {
        return switch (id) {
            case 21, 22 ->
                export.uptimeMillis < 0 ? -1 : export.nanos - (int) (export.uptimeMillis - value) * MILLISECOND;
            case 150, 151 -> value * 1000 * MILLISECOND;
            case 152, 153 -> value * MILLISECOND;
            default ->
                ((value >>> 32) - NTP_TO_UNIX_SECONDS) * 1000 * MILLISECOND
                        + (((value & 0xffff_ffffL) * 1000 * MILLISECOND) >>> 32);
        };
    }
}
