package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

/** A HyperLogLog sketch (Flajolet and others, 2007), with an estimate that does not depend on the order of the rows. */
final class DistinctSketch implements Accumulator {
    private static final double DEFAULT_ERROR = 0.02;
    private static final double LEAST_ERROR = 0.003;
    private static final double MOST_ERROR = 0.2;

    /** Two standard deviations, times the root of the number of registers. */
    private static final double ERROR_FACTOR = 2.08;

    private static final int EMPTY_BYTES = 150;

    private final Type type;
    private final boolean hasError;
    private @Nullable HllUnion sketch;

    /** If it {@code hasError}, that is its second argument. */
    DistinctSketch(Type type, boolean hasError) {
        this.type = type;
        this.hasError = hasError;
    }

    @Override
    public void add(RowView arguments) {
        if (sketch == null) {
            double registers = Math.pow(ERROR_FACTOR / (hasError ? arguments.getDouble(1) : DEFAULT_ERROR), 2);
            sketch = new HllUnion(Math.getExponent(registers) + 1);
        }
        sketch.update(Fingerprints.of(arguments, type));
    }

    @Override
    public void merge(byte[] saved) {
        if (saved.length > 0) {
            HllSketch other = HllSketch.heapify(saved);
            sketch = sketch == null ? new HllUnion(other.getLgConfigK()) : sketch;
            sketch.update(other);
        }
    }

    @Override
    public byte[] save() {
        return sketch == null ? new byte[0] : sketch.getResult(TgtHllType.HLL_8).toCompactByteArray();
    }

    @Override
    public Object result(List<Object> arguments) {
        if (hasError && arguments.getFirst() instanceof Double error && (error < LEAST_ERROR || error > MOST_ERROR)) {
            throw new IllegalArgumentException(
                    "the error is from " + LEAST_ERROR + " to " + MOST_ERROR + ", such as 0.01 for 1%");
        }
        return sketch == null ? 0 : Math.round(sketch.getCompositeEstimate());
    }

    @Override
    public long bytes() {
        return EMPTY_BYTES + (sketch == null ? 0L : sketch.getUpdatableSerializationBytes());
    }
}
