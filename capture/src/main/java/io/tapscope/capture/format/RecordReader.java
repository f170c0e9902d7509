package io.tapscope.capture.format;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Frames the records of one capture file. It knows what earlier headers said, so a copy can resume where it stands. */
public abstract sealed class RecordReader permits PcapReader, PcapngReader {
    /** The largest snap length of libpcap and Wireshark. */
    public static final int MAX_PACKET_BYTES = 262_144;

    /** The largest pcapng block that Wireshark reads. */
    public static final int MAX_RECORD_BYTES = 16 << 20;

    static final long NANOS_PER_SECOND = 1_000_000_000;

    /** Each record's place depends on the one before, so the processor cannot run ahead unless it is led. */
    private static final int LOOKAHEAD_BYTES = 4096;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    int touched;

    long clampedTimes;

    /** Of all the parts of a file so far. Copies share it, and only meet names that are in it. */
    Set<String> interfaceNames = ConcurrentHashMap.newKeySet();

    /** The reader for a file that starts with these four bytes, in network order; null if it is no capture. */
    public static @Nullable RecordReader forMagic(int magic) {
        return magic == PcapngReader.SECTION ? new PcapngReader() : PcapReader.isMagic(magic) ? new PcapReader() : null;
    }

    /**
     * Fills a batch, perhaps with no packets, from the whole records between two addresses.
     *
     * @return the end of the records read, which is {@code from} only if the first is incomplete
     * @throws DamageException if the first record cannot be read
     */
    public abstract long read(long from, long end, PacketBatch batch);

    public abstract RecordReader copy();

    /** Goes on where a part of the same file, in the other format, has ended. */
    public void follow(RecordReader earlier) {
        clampedTimes = earlier.clampedTimes;
        interfaceNames = earlier.interfaceNames;
    }

    /**
     * How many of the packets that it, or one that it follows, read had a time that nanoseconds since 1970 cannot
     * express.
     */
    public long clampedTimes() {
        return clampedTimes;
    }

    static int touchAhead(long record, long end) {
        long ahead = Math.min(record + LOOKAHEAD_BYTES, end - 1);
        return Memory.u8(ahead) + Memory.u8(Math.max(record, ahead - BitUtil.CACHE_LINE_LENGTH));
    }
}
