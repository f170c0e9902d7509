package io.tapscope.protocols.ip;

import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.traffic.Wire;

/** Gives a datagram fragments of any offset and length, whole or cut, and checks the length of what it makes. */
public final class FragmentFuzzer {
    private FragmentFuzzer() {}

    /** Returns whether a datagram became whole. */
    public static boolean reassemble(byte[] input) {
        boolean completed = false;
        Cursor in = Cursor.of(input);
        boolean isV4 = in.peek(0) % 2 == 0;
        Datagram datagram = new Datagram();
        while (in.length() >= 6) {
            int place = in.u16();
            int length = in.u16();
            Wire header = isV4
                    ? new Wire().u16(0x4500, 0, 1, place).u8(64, 17).bytes(new byte[10])
                    : new Wire()
                            .u32(6 << 28)
                            .u16(0)
                            .u8(44, 64)
                            .bytes(new byte[32])
                            .u8(17, 0)
                            .u16(place)
                            .u32(1);
            int wireEnd = header.toBytes().length + length;
            byte[] frame = header.bytes(new byte[Math.min(length, in.u16())]).toBytes();
            try {
                Datagram.Whole whole = datagram.add(Datagram.Fragment.of(frame, 101, 0, 0, wireEnd));
                if (whole != null) {
                    int stated = Cursor.of(whole.frame()).skip(isV4 ? 2 : 4).u16() + (isV4 ? 0 : 40);
                    if (stated != whole.wireLength() || whole.frame().length > stated) {
                        throw new AssertionError("a datagram of " + whole.wireLength() + " bytes states " + stated);
                    }
                    completed = true;
                    datagram = new Datagram();
                }
            } catch (MalformedException counted) {
                datagram = new Datagram();
            }
        }
        return completed;
    }
}
