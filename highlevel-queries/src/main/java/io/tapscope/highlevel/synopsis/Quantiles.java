package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.datasketches.quantilescommon.QuantileSearchCriteria;
import org.apache.datasketches.quantilescommon.QuantilesUtil;
import org.jspecify.annotations.Nullable;

/** A KLL sketch (Karnin, Lang and Liberty, 2016) of numbers that are mapped to longs in the same order. */
sealed class Quantiles implements Accumulator {
    /** A rank is off by under 0.7%, 99 times in 100. Up to this many values are kept exactly. */
    private static final int K = 400;

    private final Type type;
    private final FewValues few = new FewValues();
    private @Nullable KllLongsSketch sketch;

    /** A histogram of equal depth. Equal values stay in one bucket, and the last includes its upper edge. */
    static final class Buckets extends Quantiles implements Listing {
        private static final int MOST_BUCKETS = 100;

        Buckets(Type type) {
            super(type);
        }

        @Override
        public List<Column> columns() {
            return List.of(
                    Listing.column("low", super.type),
                    Listing.column("high", super.type),
                    Listing.column("total", Type.INT));
        }

        @Override
        public List<List<Object>> result(List<Object> arguments) {
            int buckets = Arguments.count(arguments, MOST_BUCKETS, "rows");
            KllLongsSketch all = super.sketch();
            if (all.isEmpty()) {
                return List.of();
            }
            long[] lows = IntStream.range(0, buckets)
                    .mapToLong(i -> i == 0
                            ? all.getMinItem()
                            : all.getQuantile((double) i / buckets, QuantileSearchCriteria.EXCLUSIVE))
                    .distinct()
                    .toArray();
            List<List<Object>> rows = new ArrayList<>();
            long before = 0;
            for (int i = 0; i < lows.length; i++) {
                boolean isLast = i == lows.length - 1;
                long high = isLast ? all.getMaxItem() : lows[i + 1];
                long below = isLast
                        ? all.getN()
                        : Math.round(all.getN() * all.getRank(high, QuantileSearchCriteria.EXCLUSIVE));
                rows.add(List.of(super.valueOf(lows[i]), super.valueOf(high), below - before));
                before = below;
            }
            return rows;
        }
    }

    Quantiles(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        add(flip(arguments.getLane(0, 0)));
    }

    @Override
    public void merge(byte[] saved) {
        if (FewValues.areIn(saved)) {
            FewValues.read(saved, this::add);
        } else {
            sketch().merge(KllLongsSketch.heapify(MemorySegment.ofArray(saved)));
        }
    }

    @Override
    public byte[] save() {
        return sketch == null ? few.save(0) : sketch.toByteArray();
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        double rank = Arguments.rank(arguments);
        if (sketch == null) {
            return few.size() == 0
                    ? null
                    : valueOf(few.sorted()[
                            (int) Math.max(
                                            1,
                                            QuantilesUtil.getNaturalRank(
                                                    rank, few.size(), QuantileSearchCriteria.INCLUSIVE))
                                    - 1]);
        }
        if (sketch.isEmpty()) {
            return null;
        }
        return valueOf(
                rank == 0
                        ? sketch.getMinItem()
                        : rank == 1 ? sketch.getMaxItem() : sketch.getQuantile(rank, QuantileSearchCriteria.INCLUSIVE));
    }

    @Override
    public long bytes() {
        return few.bytes() + (sketch == null ? 0 : (sketch.getN() <= K ? K : 3L * K) * Long.BYTES + 200);
    }

    private void add(long item) {
        if (sketch == null && !few.isFull()) {
            few.add(item);
        } else {
            sketch().update(item);
        }
    }

    private KllLongsSketch sketch() {
        if (sketch == null) {
            KllLongsSketch grown = KllLongsSketch.newHeapInstance(K);
            few.forEach(grown::update);
            sketch = grown;
        }
        return sketch;
    }

    private Object valueOf(long item) {
        return type == Type.FLOAT ? (Object) Double.longBitsToDouble(flip(item)) : (Object) flip(item);
    }

    /** It is its own inverse. */
    private long flip(long bits) {
        return type == Type.FLOAT ? bits ^ ((bits >> 63) >>> 1) : type == Type.ULLONG ? bits ^ Long.MIN_VALUE : bits;
    }
}
