package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Quantiles of integers to within 1% of their value, however far out in the tail, from HdrHistogram. */
final class RelativeQuantiles implements Accumulator {
    private static final int DIGITS = 2;

    private final Histogram notNegative = new Histogram(DIGITS);

    /** Of their complements, since the library counts from 0. */
    private final Histogram negative = new Histogram(DIGITS);

    @Override
    public void add(RowView arguments) {
        long value = arguments.getLane(0, 0);
        (value < 0 ? negative : notNegative).recordValue(value < 0 ? ~value : value);
    }

    @Override
    public void merge(byte[] saved) {
        List<byte[]> parts = Parts.split(saved);
        notNegative.add(Histogram.decodeFromByteBuffer(ByteBuffer.wrap(parts.getFirst()), 0));
        negative.add(Histogram.decodeFromByteBuffer(ByteBuffer.wrap(parts.getLast()), 0));
    }

    @Override
    public byte[] save() {
        return Parts.join(List.of(encode(notNegative), encode(negative)));
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        long below = negative.getTotalCount();
        long total = below + notNegative.getTotalCount();
        long place = Math.max(1, (long) Math.ceil(Math.nextDown(Arguments.rank(arguments) * total)));
        if (total == 0) {
            return null;
        }
        return place > below ? valueAt(notNegative, place - below) : ~valueAt(negative, below + 1 - place);
    }

    @Override
    public long bytes() {
        return (long) notNegative.getEstimatedFootprintInBytes() + negative.getEstimatedFootprintInBytes();
    }

    /** Places count from 1. */
    private static long valueAt(Histogram values, long place) {
        return values.medianEquivalentValue(values.getValueAtPercentile(100 * (place - 0.5) / values.getTotalCount()));
    }

    private static byte[] encode(Histogram values) {
        byte[] bytes = new byte[values.getNeededByteBufferCapacity()];
        return Arrays.copyOf(bytes, values.encodeIntoByteBuffer(ByteBuffer.wrap(bytes)));
    }
}
