package io.tapscope.capture.filter;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Header;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.Hashing;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.Long2LongHashMap;

/**
 * Recognises the copies of a packet that a bridge, a bond or a mirror port makes. Two IP packets are the same if their
 * first bytes are, apart from what a router changes; link headers do not count. It belongs to one thread.
 */
final class Duplicates {
    /** Reaches the checksum of a TCP segment over IPv6, which stands for the payload. */
    private static final int COMPARED_BYTES = 60;

    private static final int PACKETS_PER_GENERATION = 1 << 17;
    private static final long NONE = -1;

    /** The bits of an IP header's first two words that stay the same along a path. */
    private static final long[] STABLE_IN_V4 = {0xff00_ffff_ffff_ffffL, 0x00ff_0000_ffff_ffffL};

    private static final long[] STABLE_IN_V6 = {0xf00f_ffff_ffff_ff00L, -1L};

    private final long windowNanos;
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** From a packet's hash and slice of time to its timestamp. A slice is too short to hold two that were kept. */
    private Long2LongHashMap newer = new Long2LongHashMap(NONE);

    private Long2LongHashMap older = new Long2LongHashMap(NONE);

    Duplicates(Duration window) {
        windowNanos = window.toNanos();
    }

    boolean isCopy(PacketBatch batch, int i) {
        long nanos = batch.timestampNanos[i];
        long key = hash(batch, i) + nanos / windowNanos;
        for (int slice = -1; slice <= 1; slice++) {
            if (isNear(newer.get(key + slice), nanos) || isNear(older.get(key + slice), nanos)) {
                return true;
            }
        }
        if (newer.size() == PACKETS_PER_GENERATION) {
            Long2LongHashMap recycled = older;
            older = newer;
            newer = recycled;
            newer.clear();
        }
        newer.put(key, nanos);
        return false;
    }

    private boolean isNear(long seenNanos, long nanos) {
        return seenNanos != NONE && Math.abs(seenNanos - nanos) <= windowNanos;
    }

    private long hash(PacketBatch batch, int i) {
        Frames frames = batch.frames();
        int place = batch.ip().network[i];
        long header = frames.address[i] + Header.offsetOf(place);
        int bytes = Math.min(COMPARED_BYTES, batch.ip().limit[i] - Header.offsetOf(place));
        if (place == 0 || bytes < 2 * Long.BYTES) {
            return Hashing.string(Hashing.words(seed, seed, frames.wireLength[i], bytes), seed, header, bytes);
        }
        long[] stable = Header.kindOf(place) == Header.IPV4.kind() ? STABLE_IN_V4 : STABLE_IN_V6;
        long hash =
                Hashing.words(seed, seed, Memory.u64(header) & stable[0], Memory.u64(header + Long.BYTES) & stable[1]);
        return Hashing.string(hash, seed, header + 2 * Long.BYTES, bytes - 2 * Long.BYTES);
    }
}
