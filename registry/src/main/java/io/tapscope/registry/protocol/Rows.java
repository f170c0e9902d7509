package io.tapscope.registry.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.IpAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a decoder writes its rows, and what else it has of its query. A row is begun, filled and ended; one that is not
 * ended is forgotten. A column that is not set is NULL, and setting one that the query does not read costs nothing.
 */
public final class Rows {
    public static final int LABEL_LENGTH_BITS = 15;
    private static final int SCTP = 132;

    private final String protocol;
    private final NodeContext context;
    private final @Nullable Cell[] cells;
    private final int packetBytes;
    private final int decoders;
    private final TupleBatch batch;
    private final StringArena strings;
    private final int rowBytes;
    private final long first;
    private final boolean wantsPlace;
    private final boolean wantsEnds;
    private final long[] settings;
    private final Map<String, long[]> reasons = new HashMap<>();
    private long row;
    private int size;
    private long heldBytes;
    private long lastPosition = -1;
    private int repeats;

    Rows(DecoderNode.Use use, int decoders, NodeContext context) {
        this.decoders = decoders;
        Layout layout = new Layout(use.output());
        protocol = use.protocol().name();
        packetBytes = new Layout(use.input()).rowBytes();
        this.context = context;
        cells = new Cell[use.protocol().attributes().position() + 1];
        IntStream.range(0, use.wanted().size()).forEach(i -> cells[use.wanted().get(i)] = Cell.of(layout.slot(i)));
        batch = new TupleBatch(layout);
        strings = new StringArena(context.allocator());
        rowBytes = layout.rowBytes();
        first = context.allocator().allocate((long) Batch.CAPACITY * rowBytes);
        wantsPlace = IntStream.range(Attributes.IFACE, Attributes.SOURCE).anyMatch(this::wants);
        wantsEnds = IntStream.range(Attributes.SOURCE, Attributes.COMMON).anyMatch(this::wants);
        settings = use.protocol().settings().stream()
                .mapToLong(Protocol.Setting::usual)
                .toArray();
    }

    public boolean wants(int column) {
        return cells[column] != null;
    }

    /** A view for the copies that {@link Packet#copyTo} makes. */
    public Packet newPacket() {
        return new Packet(newInputPacket().bytes());
    }

    Packet newInputPacket() {
        return new Packet(packetBytes);
    }

    /** Begins a row with the time, place, addresses and ports of a packet. */
    public Rows begin(Packet packet) {
        return begin(packet, false, packet.nanos());
    }

    /** The same at another time and, if it is {@code reversed}, from the packet's destination to its source. */
    public Rows begin(Packet packet, boolean reversed, long nanos) {
        beginBare(packet, nanos);
        if (wantsEnds) {
            int number = packet.protocol();
            set(reversed ? Attributes.DESTINATION : Attributes.SOURCE, packet.source());
            set(reversed ? Attributes.SOURCE : Attributes.DESTINATION, packet.destination());
            set(Attributes.PROTOCOL, number);
            if (number == Packet.TCP || number == Packet.UDP || number == SCTP) {
                set(reversed ? Attributes.DESTINATION_PORT : Attributes.SOURCE_PORT, packet.sourcePort());
                set(reversed ? Attributes.SOURCE_PORT : Attributes.DESTINATION_PORT, packet.destinationPort());
            }
        }
        return this;
    }

    /** Begins a row whose addresses, ports and protocol the decoder sets. */
    public Rows beginBare(Packet packet, long nanos) {
        row = first + (long) size * rowBytes;
        Memory.zeroRow(row, rowBytes);
        set(Attributes.TIME, nanos / 1_000_000_000).set(Attributes.TIMESTAMP, nanos);
        if (wants(cells.length - 1)) {
            repeats = packet.position() == lastPosition ? repeats + 1 : 0;
            lastPosition = packet.position();
            set(cells.length - 1, lastPosition + repeats);
        }
        if (wantsPlace) {
            setIfKnown(Attributes.VLAN, packet.vlan()).setIfKnown(Attributes.TUNNEL_ID, packet.tunnel());
            if (packet.label() != 0 && wants(Attributes.IFACE)) {
                point(
                        Attributes.IFACE,
                        packet.label() >>> LABEL_LENGTH_BITS,
                        packet.label() & ((1 << LABEL_LENGTH_BITS) - 1));
            }
        }
        return this;
    }

    /** An integer, a hardware address, or the bits of a float. */
    public Rows set(int column, long value) {
        Cell cell = cells[column];
        if (cell != null) {
            cell.set(row, value);
        }
        return this;
    }

    /** Leaves the column NULL if the value is negative. */
    public Rows setIfKnown(int column, long value) {
        return value < 0 ? this : set(column, value);
    }

    public Rows set(int column, boolean value) {
        return set(column, value ? 1 : 0);
    }

    public Rows set(int column, @Nullable IpAddress address) {
        Cell cell = cells[column];
        if (cell != null && address != null) {
            cell.setAddress(row, address);
        }
        return this;
    }

    /** Copies the unread bytes. */
    public Rows set(int column, @Nullable Cursor text) {
        if (wants(column) && text != null) {
            long copy = strings.reserve(text.length());
            Memory.write(text.array(), text.from(), text.length(), copy);
            point(column, copy, text.length());
        }
        return this;
    }

    /** With a char for each byte. */
    public Rows set(int column, @Nullable String text) {
        return wants(column) && text != null ? set(column, Cursor.of(text.getBytes(ISO_8859_1))) : this;
    }

    public void end() {
        if (++size == Batch.CAPACITY) {
            flush();
        }
    }

    /** The value that the query gives to one of the protocol's settings. It may change between packets. */
    public long setting(int number) {
        return settings[number];
    }

    /** Counts a message that could not be decoded. The reason must hold nothing from the wire. */
    public void countMalformed(String reason) {
        reasons.computeIfAbsent(reason, _ -> context.counters().malformed(protocol + ": " + reason))[0]++;
    }

    /** Counts state that was dropped for lack of room. */
    public void countGivenUp() {
        context.counters().givenUp++;
    }

    public Allocator allocator() {
        return context.allocator();
    }

    /** Notes that the decoder holds so many more bytes or, if they are negative, fewer. */
    public void hold(long bytes, boolean onHeap) {
        heldBytes += bytes;
        if (onHeap && bytes != 0) {
            context.allocator().chargeHeap(bytes);
        }
    }

    /** Whether the decoder must give up some state, so that a flood cannot stop its query. */
    public boolean isFull() {
        return heldBytes * decoders > context.allocator().limitBytes() / 8 * 5;
    }

    void setSetting(int number, long value) {
        settings[number] = value;
    }

    void flush() {
        if (size > 0) {
            context.output().accept(batch.wrap(first, size));
        }
        size = 0;
        strings.clear();
    }

    private void point(int column, long address, long length) {
        requireNonNull(cells[column]).setString(row, address, length);
    }
}
