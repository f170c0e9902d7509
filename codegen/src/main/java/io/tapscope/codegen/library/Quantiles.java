package io.tapscope.codegen.library;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.datasketches.quantilescommon.QuantileSearchCriteria;
import org.jspecify.annotations.Nullable;

/** A KLL sketch (Karnin, Lang and Liberty, 2016) of numbers that are mapped to longs in the same order. */
final class Quantiles implements Accumulator {
    /** A rank is off by under 0.7%, 99 times in 100. Up to this many values are kept exactly. */
    private static final int K = 400;

    private final Type type;
    private final KllLongsSketch sketch = KllLongsSketch.newHeapInstance(K);

    Quantiles(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        sketch.update(flip(arguments.getBits(0)));
    }

    @Override
    public void merge(byte[] saved) {
        sketch.merge(KllLongsSketch.heapify(MemorySegment.ofArray(saved)));
    }

    @Override
    public byte[] save() {
        return sketch.toByteArray();
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        double rank = (Double) arguments.getFirst();
        if (rank < 0 || rank > 1) {
            throw new IllegalArgumentException("a quantile is from 0 to 1, such as 0.95");
        }
        if (sketch.isEmpty()) {
            return null;
        }
        long bits = flip(
                rank == 0
                        ? sketch.getMinItem()
                        : rank == 1 ? sketch.getMaxItem() : sketch.getQuantile(rank, QuantileSearchCriteria.INCLUSIVE));
        return type == Type.FLOAT ? (Object) Double.longBitsToDouble(bits) : (Object) bits;
    }

    @Override
    public long bytes() {
        return (sketch.getN() <= K ? K : 3L * K) * Long.BYTES + 200;
    }

    /** It is its own inverse. */
    private long flip(long bits) {
        return type == Type.FLOAT ? bits ^ ((bits >> 63) >>> 1) : type == Type.ULLONG ? bits ^ Long.MIN_VALUE : bits;
    }
}
