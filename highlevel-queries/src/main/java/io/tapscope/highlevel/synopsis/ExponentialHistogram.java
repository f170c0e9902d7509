package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the latest rows in buckets that grow with their age (Datar, Gionis, Indyk and Motwani, 2002). A bucket of
 * several times has at most 2% of the count, the magnitude and the squared deviations of all newer ones. Only the
 * oldest can be partly out of the window, and it then counts half.
 */
final class ExponentialHistogram implements Accumulator {
    private static final double MOST_SHARE = 0.02;
    private static final int FEWEST_TO_MERGE = 128;
    private static final int BUCKET_BYTES = 6 * Long.BYTES;

    private final Measure measure;
    private final boolean hasTime;
    private Deque<Bucket> buckets = new ArrayDeque<>();
    private int mergeAt = FEWEST_TO_MERGE;
    private long range;

    enum Measure {
        COUNT,
        SUM,
        VARIANCE
    }

    private record Bucket(long first, long last, double count, double sum, double magnitude, double squares) {
        Bucket plus(Bucket newer) {
            double apart = sum / count - newer.sum / newer.count;
            double both = count + newer.count;
            return new Bucket(
                    first,
                    newer.last,
                    both,
                    sum + newer.sum,
                    magnitude + newer.magnitude,
                    squares + newer.squares + apart * apart * count * newer.count / both);
        }

        Bucket half() {
            return new Bucket(first, last, count / 2, sum / 2, magnitude / 2, squares / 2);
        }
    }

    /** Its arguments are the value, the time if it {@code hasTime}, and the range. Otherwise each row is a tick. */
    ExponentialHistogram(Measure measure, boolean hasTime) {
        this.measure = measure;
        this.hasTime = hasTime;
    }

    @Override
    public void add(RowView arguments) {
        double value = measure == Measure.COUNT ? (double) arguments.getLane(0, 0) : arguments.getDouble(0);
        long latest = buckets.isEmpty() ? Long.MIN_VALUE : buckets.getLast().last;
        long time = hasTime ? Math.max(latest, arguments.getLane(1, 0)) : Math.max(0, latest + 1);
        Bucket row = new Bucket(time, time, 1, value, Math.abs(value), 0);
        range = arguments.getLane(hasTime ? 2 : 1, 0);
        buckets.add(!buckets.isEmpty() && time == latest ? buckets.removeLast().plus(row) : row);
        while (isOut(buckets.getFirst().last)) {
            buckets.removeFirst();
        }
        if (buckets.size() >= mergeAt) {
            mergeBuckets();
        }
    }

    @Override
    public void merge(byte[] saved) {
        ByteBuffer from = ByteBuffer.wrap(saved);
        range = from.getLong();
        mergeAt = (int) from.getLong();
        while (from.hasRemaining()) {
            buckets.add(new Bucket(
                    from.getLong(),
                    from.getLong(),
                    from.getDouble(),
                    from.getDouble(),
                    from.getDouble(),
                    from.getDouble()));
        }
    }

    @Override
    public byte[] save() {
        ByteBuffer to = ByteBuffer.allocate(2 * Long.BYTES + BUCKET_BYTES * buckets.size())
                .putLong(range)
                .putLong(mergeAt);
        for (Bucket bucket : buckets) {
            to.putLong(bucket.first)
                    .putLong(bucket.last)
                    .putDouble(bucket.count)
                    .putDouble(bucket.sum);
            to.putDouble(bucket.magnitude).putDouble(bucket.squares);
        }
        return to.array();
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        if ((Long) arguments.getFirst() < 1) {
            throw new IllegalArgumentException("the range is at least 1");
        }
        Bucket all = buckets.stream()
                .map(bucket -> isOut(bucket.first) ? bucket.half() : bucket)
                .reduce(Bucket::plus)
                .orElse(null);
        return switch (measure) {
            case COUNT -> all == null ? 0L : Math.round(all.sum);
            case SUM -> all == null ? null : (Object) all.sum;
            case VARIANCE -> all == null ? null : (Object) (all.squares / all.count);
        };
    }

    @Override
    public long bytes() {
        return (buckets.size() + 3L) * (BUCKET_BYTES + 24);
    }

    private boolean isOut(long time) {
        return Long.compareUnsigned(buckets.getLast().last - time, range) >= 0;
    }

    private void mergeBuckets() {
        Deque<Bucket> merged = new ArrayDeque<>();
        Bucket newer = buckets.removeLast();
        merged.add(newer);
        while (!buckets.isEmpty()) {
            Bucket bucket = buckets.removeLast();
            while (!buckets.isEmpty() && isSmall(buckets.getLast().plus(bucket), newer)) {
                bucket = buckets.removeLast().plus(bucket);
            }
            merged.addFirst(bucket);
            newer = bucket.plus(newer);
        }
        buckets = merged;
        mergeAt = Math.max(FEWEST_TO_MERGE, buckets.size() * 3 / 2);
    }

    private boolean isSmall(Bucket bucket, Bucket newer) {
        return measure == Measure.VARIANCE
                ? bucket.count <= MOST_SHARE * newer.count
                        && bucket.plus(newer).squares <= (1 + MOST_SHARE) * newer.squares
                : bucket.magnitude <= MOST_SHARE * newer.magnitude;
    }
}
