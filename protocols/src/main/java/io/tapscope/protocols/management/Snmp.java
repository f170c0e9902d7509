package io.tapscope.protocols.management;

import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of SNMP 1, 2c and 3, in the basic encoding rules of X.690. */
public final class Snmp implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int VERSION = COLUMNS.string("version", "'1', '2c' or '3'");
    private static final int COMMUNITY = COLUMNS.string("community", "Before version 3, where it is the password");
    private static final int USER = COLUMNS.string("user", "In version 3");
    private static final int KIND = COLUMNS.string(
            "pdu",
            "'get', 'getnext', 'getbulk', 'set', 'response', 'trap', 'inform' or 'report'; NULL if it is encrypted");
    private static final int REQUEST = COLUMNS.integer("request_id", 64, "Pairs a response with its request");
    private static final int ERROR = COLUMNS.integer("error_status", 64, "0 for none");
    private static final int BINDINGS = COLUMNS.integer("bindings", 31, "How many objects it names");
    private static final int OBJECT = COLUMNS.string("oid", "The first of them");
    private static final int VALUE = COLUMNS.string("value", "Its value as text, if it has one");

    public static final Protocol PROTOCOL = Protocol.of(
                    "SNMP",
                    "SNMP messages on the UDP ports 161 and 162",
                    "protocol = 17 AND (srcPort IN (161, 162) OR destPort IN (161, 162))",
                    COLUMNS,
                    Snmp::new)
            .statelessWithout();

    private static final int OCTETS = 4;
    private static final int SEQUENCE = 0x30;
    private static final int FIRST_PDU = 0xa0;
    private static final int OLD_TRAP = 0xa4;
    private static final int BULK = 0xa5;
    private static final List<String> KINDS =
            List.of("get", "getnext", "response", "set", "trap", "getbulk", "inform", "trap", "report");

    private final Rows rows;

    private Snmp(Rows rows) {
        this.rows = rows;
    }

    @Override
    public void accept(Packet packet) {
        Cursor datagram = packet.payload();
        MalformedException.unless(datagram.peek(0) == SEQUENCE, "not a message");
        Cursor in = next(datagram);
        long version = signed(next(in));
        MalformedException.unless(version == 0 || version == 1 || version == 3, "an unknown version");
        rows.begin(packet).set(VERSION, version == 0 ? "1" : version == 1 ? "2c" : "3");
        if (version < 3) {
            rows.set(COMMUNITY, next(in));
            unit(in);
        } else {
            Cursor security = next(skip(in, 1));
            rows.set(USER, security.isEmpty() ? null : next(skip(next(security), 3)));
            if (in.peek(0) == SEQUENCE) {
                unit(skip(next(in), 2));
            }
        }
        rows.end();
    }

    private void unit(Cursor in) {
        int tag = in.peek(0);
        MalformedException.unless(tag >= FIRST_PDU && tag < FIRST_PDU + KINDS.size(), "an unknown PDU");
        Cursor unit = next(in);
        rows.set(KIND, KINDS.get(tag - FIRST_PDU));
        if (tag != OLD_TRAP) {
            rows.set(REQUEST, signed(next(unit)));
            long error = signed(next(unit));
            rows.set(ERROR, tag == BULK ? 0 : error);
        }
        int count = 0;
        for (Cursor all = next(skip(unit, tag == OLD_TRAP ? 5 : 1)); !all.isEmpty(); count++) {
            Cursor binding = next(all);
            if (count == 0) {
                rows.set(OBJECT, identifier(next(binding))).set(VALUE, value(binding.peek(0), next(binding)));
            }
        }
        rows.set(BINDINGS, count);
    }

    private static @Nullable String value(int tag, Cursor content) {
        return switch (tag) {
            case 2 -> Long.toString(signed(content));
            case OCTETS -> content.text();
            case 6 -> identifier(content);
            case 0x40 -> content.address(4).toString();
            case 0x41, 0x42, 0x43, 0x46 -> Long.toUnsignedString(content.number(content.length()));
            default -> null;
        };
    }

    private static String identifier(Cursor content) {
        StringBuilder text = new StringBuilder();
        for (long part = 0; !content.isEmpty(); ) {
            int group = content.u8();
            part = part << 7 | (group & 0x7f);
            if (group < 0x80) {
                long top = Math.clamp(part / 40, 0, 2);
                text.append(text.isEmpty() ? top + "." + (part - 40 * top) : "." + Long.toUnsignedString(part));
                part = 0;
            }
        }
        return text.toString();
    }

    private static long signed(Cursor content) {
        int unused = Long.SIZE - Byte.SIZE * Math.min(Long.BYTES, content.length());
        return content.number(content.length()) << unused >> unused;
    }

    /** The content of the next element. */
    private static Cursor next(Cursor in) {
        int length = in.skip(1).u8();
        return in.take(length < 0x80 ? length : in.number(length - 0x80));
    }

    private static Cursor skip(Cursor in, int elements) {
        for (int i = 0; i < elements; i++) {
            next(in);
        }
        return in;
    }
}
