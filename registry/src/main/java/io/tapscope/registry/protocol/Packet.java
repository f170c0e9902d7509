package io.tapscope.registry.protocol;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;

/** A view of one IP packet, valid during the call that gives it. A field that the packet lacks is 0. */
public final class Packet {
    public static final int TCP = 6;
    public static final int UDP = 17;
    public static final int FIN = 0x01;
    public static final int SYN = 0x02;
    public static final int RST = 0x04;
    public static final int ACK = 0x10;

    /** A row may end after these, if its query needs none of the others. */
    public static final int SHORT_COLUMNS = 12;

    /** The rows that the capture threads send. The names are those of packet fields, but for three. */
    public static final Schema SCHEMA = new Schema(
            List.of(
                    new Column("timestamp", Type.INT, false, 63, Ordering.INCREASING),
                    number("position", 63),
                    new Column("srcIP", Type.IP, false, Long.SIZE, Ordering.NONE),
                    new Column("destIP", Type.IP, false, Long.SIZE, Ordering.NONE),
                    number("srcPort", 16),
                    number("destPort", 16),
                    number("protocol", 8),
                    number("flags", 8),
                    number("window", 16),
                    number("sequence_number", 32),
                    number("len", 32),
                    number("data_length", 31),
                    number("scope", Long.SIZE),
                    number("label", 63),
                    number("vlan", 12).orNull(),
                    number("tunnel_id", 32).orNull(),
                    number("ack_number", 32),
                    new Column("payload", Type.STRING, true, Long.SIZE, Ordering.NONE)),
            0);

    private static final Layout LAYOUT = new Layout(SCHEMA);

    private static final int BYTES = LAYOUT.rowBytes();

    // As constants, these cost no more than fields would.
    private static final Lane TIMESTAMP = lane(0, 0);
    private static final Lane POSITION = lane(1, 0);
    private static final Lane FAMILY = lane(2, 0);
    private static final Lane SOURCE_HIGH = lane(2, 1);
    private static final Lane SOURCE_LOW = lane(2, 2);
    private static final Lane DESTINATION_HIGH = lane(3, 1);
    private static final Lane DESTINATION_LOW = lane(3, 2);
    private static final Lane SOURCE_PORT = lane(4, 0);
    private static final Lane DESTINATION_PORT = lane(5, 0);
    private static final Lane PROTOCOL = lane(6, 0);
    private static final Lane FLAGS = lane(7, 0);
    private static final Lane WINDOW = lane(8, 0);
    private static final Lane SEQUENCE = lane(9, 0);
    private static final Lane LENGTH = lane(10, 0);
    private static final Lane DATA_LENGTH = lane(11, 0);
    private static final Lane SCOPE = lane(12, 0);
    private static final Lane LABEL = lane(13, 0);
    private static final Slot VLAN = LAYOUT.slot(14);
    private static final Slot TUNNEL = LAYOUT.slot(15);
    private static final Lane ACKNOWLEDGMENT = lane(16, 0);
    private static final Lane PAYLOAD = lane(17, 0);
    private static final Lane PAYLOAD_LENGTH = lane(17, 1);

    /** The payload has the last words, and a copy ends before them. */
    private static final int COPY_BYTES = PAYLOAD.offset();

    private final int rowBytes;
    private byte[] payload = {};
    private long row;

    Packet(int rowBytes) {
        this.rowBytes = rowBytes;
    }

    public Packet at(long address) {
        row = address;
        return this;
    }

    /** The room that {@link #copyTo} needs. */
    public int bytes() {
        return Math.min(rowBytes, COPY_BYTES);
    }

    /** The copy has no payload. {@link Rows#newPacket} gives a view for it. */
    public void copyTo(long address) {
        Memory.copyRow(row, address, bytes());
    }

    public long nanos() {
        return TIMESTAMP.read(row);
    }

    public long second() {
        return nanos() / 1_000_000_000;
    }

    public IpAddress source() {
        return new IpAddress(FAMILY.read(row), SOURCE_HIGH.read(row), SOURCE_LOW.read(row));
    }

    public IpAddress destination() {
        return new IpAddress(FAMILY.read(row), DESTINATION_HIGH.read(row), DESTINATION_LOW.read(row));
    }

    public int sourcePort() {
        return (int) SOURCE_PORT.read(row);
    }

    public int destinationPort() {
        return (int) DESTINATION_PORT.read(row);
    }

    public int protocol() {
        return (int) PROTOCOL.read(row);
    }

    public int flags() {
        return (int) FLAGS.read(row);
    }

    public int window() {
        return (int) WINDOW.read(row);
    }

    public int sequence() {
        return (int) SEQUENCE.read(row);
    }

    /** 0 without the ACK flag, and for a protocol that reads no payload. */
    public int acknowledgment() {
        return isShort() || (flags() & ACK) == 0 ? 0 : (int) ACKNOWLEDGMENT.read(row);
    }

    /** Of its frame on the wire. */
    public long length() {
        return LENGTH.read(row);
    }

    /** Of its TCP or UDP payload on the wire. */
    public int dataLength() {
        return (int) DATA_LENGTH.read(row);
    }

    /** A hash of the further keys by which the query tells conversations apart. */
    public long scope() {
        return isShort() ? 0 : SCOPE.read(row);
    }

    /** The captured part of its TCP or UDP payload, valid until the next call. */
    public Cursor payload() {
        int length = rowBytes == BYTES ? (int) PAYLOAD_LENGTH.read(row) : 0;
        payload = length > payload.length ? new byte[2 * length] : payload;
        Memory.read(length == 0 ? row : PAYLOAD.read(row), payload, length);
        return new Cursor(payload, 0, length);
    }

    /** The same for both directions of a conversation. */
    public long hash(long seed) {
        long own = hash(seed, SOURCE_HIGH.read(row), SOURCE_LOW.read(row), SOURCE_PORT.read(row));
        long other = hash(seed, DESTINATION_HIGH.read(row), DESTINATION_LOW.read(row), DESTINATION_PORT.read(row));
        return (own + other + scope() + protocol()) * (seed | 1);
    }

    /**
     * 0 if it goes the same way as another packet of its conversation, 1 if the other way, and -1 if it is of another.
     */
    public int directionIn(Packet first) {
        long a = row;
        long b = first.row;
        if (PROTOCOL.read(a) != PROTOCOL.read(b) || FAMILY.read(a) != FAMILY.read(b) || scope() != first.scope()) {
            return -1;
        }
        long same = (SOURCE_LOW.read(a) ^ SOURCE_LOW.read(b))
                | (SOURCE_HIGH.read(a) ^ SOURCE_HIGH.read(b))
                | (SOURCE_PORT.read(a) ^ SOURCE_PORT.read(b))
                | (DESTINATION_LOW.read(a) ^ DESTINATION_LOW.read(b))
                | (DESTINATION_HIGH.read(a) ^ DESTINATION_HIGH.read(b))
                | (DESTINATION_PORT.read(a) ^ DESTINATION_PORT.read(b));
        long opposite = (SOURCE_LOW.read(a) ^ DESTINATION_LOW.read(b))
                | (SOURCE_HIGH.read(a) ^ DESTINATION_HIGH.read(b))
                | (SOURCE_PORT.read(a) ^ DESTINATION_PORT.read(b))
                | (DESTINATION_LOW.read(a) ^ SOURCE_LOW.read(b))
                | (DESTINATION_HIGH.read(a) ^ SOURCE_HIGH.read(b))
                | (DESTINATION_PORT.read(a) ^ SOURCE_PORT.read(b));
        // Without branches, since the direction cannot be predicted.
        int notSame = (int) ((same | -same) >>> 63);
        return notSame | -(notSame & (int) ((opposite | -opposite) >>> 63));
    }

    long position() {
        return POSITION.read(row);
    }

    /** The address of its interface's name above 15 bits of length, or 0. */
    long label() {
        return isShort() ? 0 : LABEL.read(row);
    }

    long vlan() {
        return optional(VLAN);
    }

    long tunnel() {
        return optional(TUNNEL);
    }

    /** Whether its row ends after the {@link #SHORT_COLUMNS}. */
    private boolean isShort() {
        return rowBytes < COPY_BYTES;
    }

    private long optional(Slot slot) {
        return isShort() || slot.isNull(row) ? -1 : slot.lane(0).read(row);
    }

    private static long hash(long seed, long high, long low, long port) {
        return Hashing.words(seed, seed, low, high + port * (seed | 1));
    }

    private static Column number(String name, int bits) {
        return new Column(name, Type.INT, false, bits, Ordering.NONE);
    }

    private static Lane lane(int column, int lane) {
        return LAYOUT.slot(column).lane(lane);
    }
}
