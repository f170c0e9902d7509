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
    private final FewValues few = new FewValues();
    private @Nullable HllUnion sketch;
    private int registerBits;

    /** If it {@code hasError}, that is its second argument. */
    DistinctSketch(Type type, boolean hasError) {
        this.type = type;
        this.hasError = hasError;
    }

    @Override
    public void add(RowView arguments) {
        if (registerBits == 0) {
            double registers = Math.pow(ERROR_FACTOR / (hasError ? arguments.getDouble(1) : DEFAULT_ERROR), 2);
            registerBits = Math.getExponent(registers) + 1;
        }
        add(Fingerprints.of(arguments, type));
    }

    @Override
    public void merge(byte[] saved) {
        if (FewValues.areIn(saved)) {
            registerBits = registerBits == 0 ? FewValues.settingOf(saved) : registerBits;
            FewValues.read(saved, this::add);
        } else {
            HllSketch other = HllSketch.heapify(saved);
            registerBits = registerBits == 0 ? other.getLgConfigK() : registerBits;
            sketch().update(other);
        }
    }

    @Override
    public byte[] save() {
        return sketch == null
                ? few.save(registerBits)
                : sketch.getResult(TgtHllType.HLL_8).toCompactByteArray();
    }

    @Override
    public Object result(List<Object> arguments) {
        if (hasError && arguments.getFirst() instanceof Double error && (error < LEAST_ERROR || error > MOST_ERROR)) {
            throw new IllegalArgumentException(
                    "the error is from " + LEAST_ERROR + " to " + MOST_ERROR + ", such as 0.01 for 1%");
        }
        return sketch == null ? few.size() : Math.round(sketch.getCompositeEstimate());
    }

    @Override
    public long bytes() {
        return few.bytes() + (sketch == null ? 0L : EMPTY_BYTES + sketch.getUpdatableSerializationBytes());
    }

    private void add(long fingerprint) {
        if (sketch != null) {
            sketch.update(fingerprint);
        } else if (!few.contains(fingerprint)) {
            if (few.isFull()) {
                sketch().update(fingerprint);
            } else {
                few.add(fingerprint);
            }
        }
    }

    private HllUnion sketch() {
        if (sketch == null) {
            HllUnion union = new HllUnion(registerBits);
            few.forEach(union::update);
            sketch = union;
        }
        return sketch;
    }
}
