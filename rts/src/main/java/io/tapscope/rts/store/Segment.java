package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/**
 * A stretch of a journal, as a Chronicle queue of its own. Chronicle rolls only by time, so a quota needs this. A
 * segment is written once and never reopened for writing, which also spares the recovery of a dead writer's lock.
 *
 * @param first the position of its first row
 * @param precedingNanos the {@link StoredRows#untilNanos} of the row before that
 */
record Segment(Path directory, long first, long precedingNanos) {
    /** A quarter of this is the largest record. The files are sparse. */
    static final int BLOCK_BYTES = 16 << 20;

    private static final Pattern NAME = Pattern.compile("(\\d{19})-(\\d{1,19})");

    static {
        // Its analytics are also excluded from the build. The free space is checked before each write instead.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        System.setProperty("chronicle.disk.monitor.disable", "true");
    }

    static Segment startingAt(Path journal, long first, long precedingNanos) {
        return new Segment(
                journal.resolve(String.format(Locale.ROOT, "%019d-%d", first, precedingNanos)), first, precedingNanos);
    }

    /** Oldest first. */
    static List<Segment> allOf(Path journal) throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (Path entry : StateDirectory.entries(journal)) {
            Matcher name = NAME.matcher(entry.getFileName().toString());
            if (name.matches()) {
                segments.add(new Segment(entry, Long.parseLong(name.group(1)), Long.parseLong(name.group(2))));
            }
        }
        return segments;
    }

    SingleChronicleQueue open(boolean readOnly) {
        return SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FAST_DAILY)
                .blockSize(BLOCK_BYTES)
                .indexCount(256)
                .readOnly(readOnly)
                .build();
    }
}
