package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Quantiles of integers to within 1% of their value, however far out in the tail, from HdrHistogram. */
final class RelativeQuantiles extends DenseSynopsis {
    private static final int DIGITS = 2;
    private static final int SPARE_BITS = 3;

    /** Negative values are in the second, as their complements, since the library counts from 0. */
    private List<Histogram> halves = List.of();

    @Override
    public void add(RowView arguments) {
        put(arguments.getLane(0, 0), 1);
    }

    @Override
    void allocate() {
        halves = Arrays.asList(new Histogram(DIGITS), new Histogram(DIGITS));
    }

    @Override
    void record(long value, long weight) {
        int half = value < 0 ? 1 : 0;
        long magnitude = value < 0 ? ~value : value;
        // The library would grow by catching an exception, which takes far longer than a small group does.
        if (magnitude > halves.get(half).getHighestTrackableValue()) {
            Histogram wider =
                    new Histogram(magnitude << Math.min(SPARE_BITS, Long.numberOfLeadingZeros(magnitude) - 1), DIGITS);
            wider.setAutoResize(true);
            wider.add(halves.get(half));
            halves.set(half, wider);
        }
        halves.get(half).recordValue(magnitude);
    }

    @Override
    void mergeDense(byte[] saved) {
        List<byte[]> parts = Parts.split(saved);
        for (int i = 0; i < halves.size(); i++) {
            halves.get(i).add(Histogram.decodeFromByteBuffer(ByteBuffer.wrap(parts.get(i)), 0));
        }
    }

    @Override
    byte[] saveDense() {
        return Parts.join(halves.stream().map(RelativeQuantiles::encode).toList());
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        densify();
        Histogram notNegative = halves.getFirst();
        Histogram negative = halves.getLast();
        long below = negative.getTotalCount();
        long total = below + notNegative.getTotalCount();
        long place = Math.max(1, (long) Math.ceil(Math.nextDown(Arguments.rank(arguments) * total)));
        if (total == 0) {
            return null;
        }
        return place > below ? valueAt(notNegative, place - below) : ~valueAt(negative, below + 1 - place);
    }

    @Override
    long denseBytes() {
        return (long) halves.getFirst().getEstimatedFootprintInBytes()
                + halves.getLast().getEstimatedFootprintInBytes();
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
