package io.tapscope.codegen.function;

import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.Hashing;
import java.util.concurrent.ThreadLocalRandom;

/** Hashes, checksums and numbers within strings. */
public final class Bytes {
    /** Secret, so that a sender of packets cannot choose join keys that collide. */
    public static final long SECRET_SEED = ThreadLocalRandom.current().nextLong();

    public static final long FIXED_SEED = 0x2d35_8dcc_aa6c_78a5L;

    private Bytes() {}

    /** A {@link PacketRecord}. */
    public static boolean packet(Evaluation e, long nanos, long wireLength, long linkCode, long frame, long length) {
        if (!e.newString(PacketRecord.FRAME_OFFSET + length)) {
            return false;
        }
        PacketRecord.writeHead(e.lane0, nanos, wireLength, (int) linkCode);
        Memory.copyText(frame, e.lane0 + PacketRecord.FRAME_OFFSET, length);
        return true;
    }

    /** Adds a value of one lane to a hash that started as 0. The overloads are for the other types. */
    public static long hash(long seed, long before, long value) {
        return Hashing.finish(Hashing.words(before ^ seed, seed, value, 0));
    }

    public static long hash(long seed, long before, double value) {
        return hash(seed, before, Double.doubleToRawLongBits(value + 0.0));
    }

    public static long hash(long seed, long before, long text, long length) {
        return Hashing.finish(Hashing.string(hash(seed, before, length), seed, text, length));
    }

    public static long hash(long seed, long before, long family, long high, long low) {
        return Hashing.finish(Hashing.words(Hashing.words(before ^ seed, seed, family, 0), seed, low, high));
    }

    /** The same in every run on machines of one byte order. */
    public static long stableHash(long text, long length) {
        return Hashing.finish(Hashing.string(FIXED_SEED + length, FIXED_SEED, text, length));
    }

    /** Four bytes in network order. */
    public static boolean wordAt(Evaluation e, long text, long length, long offset) {
        return offset >= 0 && offset <= length - Integer.BYTES && e.number(Memory.u32(text + offset));
    }

    /** RFC 1071. */
    public static long internetChecksum(long text, long length) {
        long sum = length % 2 == 0 ? 0 : Memory.u8(text + length - 1) << 8;
        for (long at = 0; at + 1 < length; at += 2) {
            sum += Memory.u16(text + at);
        }
        while (sum > 0xffff) {
            sum = (sum & 0xffff) + (sum >>> 16);
        }
        return sum ^ 0xffff;
    }

    /** Empty items count as 0. */
    public static boolean sumOfList(Evaluation e, long text, long length, long mark, long markLength) {
        long sum = 0;
        for (long at = text, end = text + length; at < end; ) {
            Strings.splitPart(e, at, end - at, mark, markLength, 1);
            long item = e.lane1;
            if (item > 0 && !(Strings.toInteger(e, at, item) && Arithmetic.add(e, sum, e.lane0))) {
                return false;
            }
            sum = item > 0 ? e.lane0 : sum;
            at += item + markLength;
        }
        return e.number(sum);
    }
}
