package io.tapscope.registry.protocol;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;

/** Where a column lies in a row, in the form that is quickest to write without generated code. */
record Cell(
        int offset,
        int shift,
        long mask,
        int presenceOffset,
        long presenceBit,
        int secondOffset,
        int secondShift,
        long secondMask,
        int thirdOffset) {
    static Cell of(Slot slot) {
        Lane first = slot.lane(0);
        Lane second = slot.lane(Math.min(1, slot.lanes().size() - 1));
        // An address is present if it has a family.
        Lane presence = slot.type() == Type.IP ? null : slot.presence();
        return new Cell(
                first.offset(),
                first.shift(),
                first.mask() << first.shift(),
                presence == null ? 0 : presence.offset(),
                presence == null ? 0 : 1L << presence.shift(),
                second.offset(),
                second.shift(),
                second.mask() << second.shift(),
                slot.lanes().getLast().offset());
    }

    void set(long row, long value) {
        Memory.putWord(row + offset, (Memory.word(row + offset) & ~mask) | (value << shift & mask));
        Memory.putWord(row + presenceOffset, Memory.word(row + presenceOffset) | presenceBit);
    }

    void setString(long row, long address, long length) {
        set(row, address);
        Memory.putWord(row + secondOffset, (Memory.word(row + secondOffset) & ~secondMask) | length << secondShift);
    }

    void setAddress(long row, IpAddress address) {
        set(row, address.family());
        Memory.putWord(row + secondOffset, address.high());
        Memory.putWord(row + thirdOffset, address.low());
    }
}
