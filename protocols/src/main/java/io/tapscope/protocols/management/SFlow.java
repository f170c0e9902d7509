package io.tapscope.protocols.management;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.type.IpAddress;
import java.util.Map;

/** The samples of sFlow 5. A sampled header is decoded as any frame is. */
public final class SFlow implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int AGENT =
            COLUMNS.address("agent", "The device; the addresses, ports and protocol above are the sampled packet's");
    private static final int KIND = COLUMNS.string("kind", "'flow' or 'counters'");
    private static final int SAMPLING = COLUMNS.integer("sampling", 32, "One packet in so many is sampled");
    private static final int LENGTH = COLUMNS.integer("len", 32, "Of the sampled frame");
    private static final int FLAGS = COLUMNS.integer("flags", 8, "Its TCP flags");
    private static final int INPUT =
            COLUMNS.integer("input", 32, "The interface that it came in on, or that the counters are of");
    private static final int OUTPUT = COLUMNS.integer("output", 32, "The one that it left by");
    private static final int SPEED = COLUMNS.integer("speed", 63, "Of the interface, in bits a second");
    private static final int IN_BYTES = COLUMNS.integer("in_bytes", 63, "Its counters");
    private static final int IN_ERRORS = COLUMNS.integer("in_errors", 32, "Likewise");
    private static final int OUT_BYTES = COLUMNS.integer("out_bytes", 63, "Likewise");
    private static final int OUT_ERRORS = COLUMNS.integer("out_errors", 32, "Likewise");

    public static final Protocol PROTOCOL = Protocol.of(
                    "SFlow",
                    "Flow and counter samples of sFlow 5, on any UDP port",
                    "protocol = 17 AND get_int(UDP_data, 0) = 5 AND get_int(UDP_data, 4) IN (1, 2)",
                    COLUMNS,
                    SFlow::new)
            .acrossConversations()
            .statelessWithout();

    private static final int LONGEST_HEADER = 512;
    private static final int[] FIRST = {0};
    private static final Map<Integer, Field> NUMBERS = Map.of(
            Attributes.SOURCE_PORT,
            Fields.named("srcPort"),
            Attributes.DESTINATION_PORT,
            Fields.named("destPort"),
            Attributes.PROTOCOL,
            Fields.named("protocol"),
            FLAGS,
            Fields.named("flags"));
    private static final Map<Integer, Field> ADDRESSES =
            Map.of(Attributes.SOURCE, Fields.named("srcIP"), Attributes.DESTINATION, Fields.named("destIP"));

    private final Rows rows;
    private final PacketBatch sampled = new PacketBatch();
    private final long frame;

    private SFlow(Rows rows) {
        this.rows = rows;
        frame = rows.allocator().allocate(Frames.HEADROOM + LONGEST_HEADER) + Frames.HEADROOM;
    }

    @Override
    public void accept(Packet packet) {
        Cursor in = packet.payload().skip(4);
        IpAddress agent = in.address(in.u32() == 1 ? 4 : 16);
        for (long samples = in.skip(12).u32(); samples > 0; samples--) {
            long format = in.u32();
            Cursor sample = in.take(in.u32());
            if (format >= 1 && format <= 4) {
                boolean isFlow = format % 2 == 1;
                rows.beginBare(packet, packet.nanos()).set(AGENT, agent).set(KIND, isFlow ? "flow" : "counters");
                read(sample, isFlow, format > 2);
                rows.end();
            }
        }
    }

    private void read(Cursor sample, boolean isFlow, boolean isExpanded) {
        sample.skip(isExpanded ? 12 : 8);
        if (isFlow) {
            rows.set(SAMPLING, sample.u32());
            sample.skip(8);
            rows.setIfKnown(INPUT, index(sample, isExpanded)).setIfKnown(OUTPUT, index(sample, isExpanded));
        }
        for (long records = sample.u32(); records > 0; records--) {
            long format = sample.u32();
            Cursor record = sample.take(sample.u32());
            if (format == 1 && isFlow) {
                header(record);
            } else if (format == 1) {
                rows.set(INPUT, record.u32())
                        .setIfKnown(SPEED, record.skip(4).number(8))
                        .setIfKnown(IN_BYTES, record.skip(8).number(8))
                        .set(IN_ERRORS, record.skip(16).u32())
                        .setIfKnown(OUT_BYTES, record.skip(4).number(8))
                        .set(OUT_ERRORS, record.skip(16).u32());
            }
        }
    }

    /** -1 for a packet that was discarded or went to several interfaces. */
    private static long index(Cursor in, boolean isExpanded) {
        long value = in.number(isExpanded ? 8 : 4);
        return value >>> (isExpanded ? 32 : 30) == 0 ? value : -1;
    }

    private void header(Cursor record) {
        long link = record.u32();
        long length = record.u32();
        Cursor bytes = record.take(Math.min(LONGEST_HEADER, record.skip(4).u32()));
        Memory.write(bytes.array(), bytes.from(), bytes.length(), frame);
        Frames one = sampled.frames();
        one.address[0] = frame;
        one.capturedLength[0] = bytes.length();
        one.wireLength[0] = (int) length;
        one.linkType[0] =
                (link == 1 ? LinkType.ETHERNET : link == 11 || link == 12 ? LinkType.RAW_IP : LinkType.NONE).code();
        sampled.filled(1);
        rows.set(LENGTH, length);
        NUMBERS.forEach((column, field) -> rows.setIfKnown(column, sampled.column(field.id(), FIRST, 1)[0][0]));
        ADDRESSES.forEach((column, field) -> {
            long[][] lanes = sampled.column(field.id(), FIRST, 1);
            rows.set(column, new IpAddress(lanes[0][0], lanes[1][0], lanes[2][0]));
        });
    }
}
