package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.DamageException;
import io.tapscope.capture.format.RecordReader;
import io.tapscope.registry.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts one input into chunks from start to end, noting their earliest times and whatever stops it. */
final class Framer {
    /** A position has the number of its input above its offset. */
    static final int OFFSET_BITS = 44;

    static final int MAX_INPUTS = 1 << (Long.SIZE - 1 - OFFSET_BITS);

    private final Input input;
    private final int chunkBytes;
    private @Nullable RecordReader reader;
    private long offset;

    private volatile @Nullable InputProblem problem;

    Framer(Input input, int chunkBytes) {
        this.input = input;
        this.chunkBytes = chunkBytes;
    }

    /**
     * Frames the next chunk from the start of the unread bytes.
     *
     * @return null if they hold no whole record, or if it {@link #hasStopped}
     */
    @Nullable
    PacketChunk frame(long from, long end, PacketBatch scratch) {
        if (reader == null && from + Integer.BYTES <= end) {
            reader = RecordReader.forMagic(Memory.int32(from, true));
            if (reader == null) {
                notACapture();
            }
        }
        if (reader == null || problem != null) {
            return null;
        }
        RecordReader atStart = reader.copy();
        long earliest = Long.MAX_VALUE;
        long record = from;
        try {
            long limit = Math.min(end, from + chunkBytes);
            for (long previous = 0; record != previous && record < limit; ) {
                previous = record;
                record = reader.read(record, limit, scratch);
                // A record that is longer than a chunk must not stop the framing.
                record = record == from ? reader.read(from, end, scratch) : record;
                earliest = Math.min(earliest, earliest(scratch));
            }
        } catch (DamageException damage) {
            // "cat" may have joined files of both formats.
            RecordReader next = RecordReader.forMagic(Memory.int32(record, true));
            if (next == null || next.getClass() == reader.getClass()) {
                problem = new InputProblem(
                        input.name(), offset + record - from, String.valueOf(damage.getMessage()), true);
            } else if (record == from) {
                next.follow(reader);
                reader = next;
                return frame(from, end, scratch);
            }
        }
        long position = (long) input.number() << OFFSET_BITS | offset;
        offset += record - from;
        return record == from ? null : new PacketChunk(from, record, atStart, position, earliest);
    }

    /** Notes that the input has ended, perhaps in the middle of a record. */
    void finish(boolean cutOff) {
        if (problem == null && reader == null && !cutOff) {
            notACapture();
        } else if (problem == null && offset == 0) {
            problem = new InputProblem(input.name(), 0, "cut off before its first packet", input.wasNamed());
        } else if (problem == null && cutOff) {
            problem = new InputProblem(input.name(), offset, "cut off in its last packet, which is left out", false);
        }
    }

    void fail(String cause) {
        if (problem == null) {
            problem = new InputProblem(input.name(), offset, cause, true);
        }
    }

    boolean hasStopped() {
        return problem != null;
    }

    List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>();
        long clamped = reader == null ? 0 : reader.clampedTimes();
        if (clamped > 0) {
            String cause = "packets dated before 1970 or after 2262 are given the nearer of those times: ";
            problems.add(new InputProblem(input.name(), -1, cause + clamped, false));
        }
        if (problem != null) {
            problems.add(problem);
        }
        return problems;
    }

    long offset() {
        return offset;
    }

    /** A directory may hold other files too. */
    private void notACapture() {
        String cause = "not a pcap or pcapng file" + (input.wasNamed() ? "" : ", so it is left out");
        problem = new InputProblem(input.name(), -1, cause, input.wasNamed());
    }

    static long earliest(PacketBatch batch) {
        long[] timestamps = batch.timestampNanos;
        long earliest = Long.MAX_VALUE;
        for (int i = 0, count = batch.size(); i < count; i++) {
            earliest = Math.min(earliest, timestamps[i]);
        }
        return earliest;
    }
}
