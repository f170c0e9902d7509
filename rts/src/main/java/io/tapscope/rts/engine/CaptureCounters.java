package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.decode.SkipReason;
import java.util.EnumMap;
import java.util.Map;

/** What capture threads have seen. One thread writes an instance, and others may read a slightly old value. */
public final class CaptureCounters {
    public long packets;
    /** Those of them that never reached a capture thread. */
    public long offloaded;

    public long bytes;
    public long duplicates;
    public long kernelDrops;
    boolean hasCutTunnelsShort;
    private final Map<SkipReason, long[]> skipped = new EnumMap<>(SkipReason.class);

    CaptureCounters() {
        for (SkipReason reason : SkipReason.values()) {
            skipped.put(reason, new long[1]);
        }
    }

    public Map<SkipReason, Long> skipped() {
        Map<SkipReason, Long> counts = new EnumMap<>(SkipReason.class);
        skipped.forEach((reason, count) -> counts.put(reason, count[0]));
        return counts;
    }

    void countSkipped(SkipReason reason) {
        requireNonNull(skipped.get(reason))[0]++;
    }

    void add(CaptureCounters other) {
        packets += other.packets;
        offloaded += other.offloaded;
        bytes += other.bytes;
        duplicates += other.duplicates;
        kernelDrops += other.kernelDrops;
        hasCutTunnelsShort |= other.hasCutTunnelsShort;
        other.skipped.forEach((reason, count) -> requireNonNull(skipped.get(reason))[0] += count[0]);
    }
}
