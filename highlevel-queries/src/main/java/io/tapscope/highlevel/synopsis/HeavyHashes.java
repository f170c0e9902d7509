package io.tapscope.highlevel.synopsis;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.FrequentLongsSketch;

/** The sketch of {@link Frequencies} for plain numbers, which is several times faster than one of objects. */
final class HeavyHashes {
    /** So that a sender cannot choose values that crowd the table. It is taken off again for saving. */
    private static final long SECRET = ThreadLocalRandom.current().nextLong();

    private static final int SLOT_BYTES = 18;
    private static final int EMPTY_BYTES = 200;

    private final FrequentLongsSketch sketch = new FrequentLongsSketch(Frequencies.SLOTS);

    // What the sketches that were merged had already purged.
    private long purgedTotal;
    private long purgedError;

    void count(long hash, long weight) {
        sketch.update(hash ^ SECRET, weight);
    }

    long total() {
        return sketch.getStreamLength() + purgedTotal;
    }

    /** A hash that is not listed has at most this total, and one that is has at most so much more than its count. */
    long error() {
        return sketch.getMaximumError() + purgedError;
    }

    LongStream counts() {
        return Stream.of(rows()).mapToLong(FrequentLongsSketch.Row::getLowerBound);
    }

    long bytes() {
        return EMPTY_BYTES + sketch.getCurrentMapCapacity() * 4L / 3 * SLOT_BYTES;
    }

    byte[] save() {
        FrequentLongsSketch.Row[] rows = rows();
        ByteBuffer saved = ByteBuffer.allocate((1 + rows.length) * 2 * Long.BYTES)
                .putLong(total()
                        - Stream.of(rows)
                                .mapToLong(FrequentLongsSketch.Row::getLowerBound)
                                .sum())
                .putLong(error());
        for (FrequentLongsSketch.Row row : rows) {
            saved.putLong(row.getItem() ^ SECRET).putLong(row.getLowerBound());
        }
        return saved.array();
    }

    void merge(byte[] saved) {
        ByteBuffer rest = ByteBuffer.wrap(saved);
        purgedTotal += rest.getLong();
        purgedError += rest.getLong();
        while (rest.hasRemaining()) {
            count(rest.getLong(), rest.getLong());
        }
    }

    private FrequentLongsSketch.Row[] rows() {
        return sketch.getFrequentItems(0, ErrorType.NO_FALSE_NEGATIVES);
    }
}
