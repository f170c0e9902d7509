package io.tapscope.appliance.output;

import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Writes the column {@code packet} as pcapng, which unlike pcap can mix link types. A NULL is left out. */
final class PcapSink implements RowSink {
    private static final int SECTION = 0x0a0d_0d0a;
    private static final int INTERFACE = 1;
    private static final int PACKET = 6;
    private static final int BYTE_ORDER_MAGIC = 0x1a2b_3c4d;
    private static final short RESOLUTION_OPTION = 9;
    private static final int NANOSECONDS = 9;
    private static final int PACKET_BLOCK_BYTES = 32;
    private static final int INTERFACE_BLOCK_BYTES = 32;
    private static final int FLUSH_BYTES = 1 << 16;

    private final OutputStream out;
    private final Slot slot;
    private final List<Integer> linkNumbers = new ArrayList<>();
    private ByteBuffer buffer = allocate(2 * FLUSH_BYTES);

    PcapSink(Schema schema, OutputStream out) {
        this.out = out;
        slot = new Layout(schema).slot(packetColumn(schema));
        buffer.putInt(SECTION).putInt(28).putInt(BYTE_ORDER_MAGIC);
        buffer.putShort((short) 1).putShort((short) 0).putLong(-1).putInt(28);
    }

    static int packetColumn(Schema schema) {
        int column = PacketRecord.columnIn(schema);
        if (column < 0) {
            throw new IllegalArgumentException(
                    "pcap output needs the column packet, as in SELECT packet FROM TCP WHERE destPort = 23");
        }
        return column;
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            long row = batch.row(i);
            if (!slot.isNull(row)) {
                packet(slot.lane(0).read(row), (int) slot.lane(1).read(row) - PacketRecord.FRAME_OFFSET);
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.End && linkNumbers.isEmpty()) {
            // tcpdump refuses a file without an interface.
            describeInterface(LinkType.ETHERNET.number());
        }
        flush();
    }

    @Override
    public void flush() {
        int length = buffer.position();
        buffer.clear();
        try {
            out.write(buffer.array(), buffer.arrayOffset(), length);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public long heldBytes() {
        return buffer.position();
    }

    private void packet(long record, int length) {
        int link = length < 0 ? -1 : PacketRecord.linkNumber(record);
        int index = linkNumbers.indexOf(link);
        int padded = (length + 3) & ~3;
        int needed = 2 * INTERFACE_BLOCK_BYTES + PACKET_BLOCK_BYTES + padded;
        if (buffer.position() >= FLUSH_BYTES || needed > buffer.remaining()) {
            flush();
            buffer = needed > buffer.capacity() ? allocate(needed) : buffer;
        }
        index = index < 0 ? describeInterface(link) : index;
        long nanos = PacketRecord.nanos(record);
        buffer.putInt(PACKET).putInt(PACKET_BLOCK_BYTES + padded).putInt(index);
        buffer.putInt((int) (nanos >>> Integer.SIZE)).putInt((int) nanos);
        buffer.putInt(length).putInt((int) PacketRecord.wireLength(record));
        int frame = buffer.position();
        Memory.read(record + PacketRecord.FRAME_OFFSET, buffer.array(), buffer.arrayOffset() + frame, length);
        buffer.putInt(frame + length, 0).position(frame + padded).putInt(PACKET_BLOCK_BYTES + padded);
    }

    private int describeInterface(int link) {
        if (LinkType.of(link) == null) {
            throw new UncheckedIOException(new IOException("a value of the column packet is no packet"));
        }
        buffer.putInt(INTERFACE).putInt(INTERFACE_BLOCK_BYTES).putInt(link).putInt(0);
        buffer.putShort(RESOLUTION_OPTION).putShort((short) 1).putInt(NANOSECONDS);
        buffer.putInt(0).putInt(INTERFACE_BLOCK_BYTES);
        linkNumbers.add(link);
        return linkNumbers.size() - 1;
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
