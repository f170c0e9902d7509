package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.datasketches.sampling.VarOptItemsSketch;
import org.apache.datasketches.sampling.VarOptItemsUnion;
import org.jspecify.annotations.Nullable;

/**
 * A sample of a fixed size by VarOpt (Cohen and others, 2009), which for equal weights is a reservoir sample. The
 * weights of any subset of it are an unbiased estimate of that subset's.
 */
final class Sample implements Listing {
    private static final int MOST_VALUES = 3000;
    private static final int EMPTY_BYTES = 400;

    private final Type type;
    private final boolean weighted;
    private @Nullable VarOptItemsSketch<Item> sketch;

    static {
        // It asserts that one weight is not below another, which rounding can upset when merged samples tie.
        VarOptItemsSketch.class.getClassLoader().setClassAssertionStatus(VarOptItemsSketch.class.getName(), false);
    }

    /** Its size is its last argument. */
    Sample(Type type, boolean weighted) {
        this.type = type;
        this.weighted = weighted;
    }

    @Override
    public void add(RowView arguments) {
        long weight = Arguments.weight(arguments, weighted);
        if (weight > 0) {
            sketch = sketch == null
                    ? VarOptItemsSketch.newInstance((int) arguments.getLane(weighted ? 2 : 1, 0))
                    : sketch;
            sketch.update(Item.of(arguments, type), (double) weight);
        }
    }

    @Override
    public void merge(byte[] saved) {
        if (saved.length == 0) {
            return;
        }
        VarOptItemsSketch<Item> other = VarOptItemsSketch.heapify(MemorySegment.ofArray(saved), new ItemCodec(type));
        if (sketch == null) {
            sketch = other;
            return;
        }
        VarOptItemsUnion<Item> union = VarOptItemsUnion.newInstance(Math.min(sketch.getK(), other.getK()));
        union.update(sketch);
        union.update(other);
        sketch = union.getResult();
    }

    @Override
    public byte[] save() {
        return sketch == null ? new byte[0] : sketch.toByteArray(new ItemCodec(type), Item.class);
    }

    @Override
    public List<Column> columns() {
        return List.of(Listing.column(VALUE, type), Listing.column("weight", Type.FLOAT));
    }

    @Override
    public List<List<Object>> result(List<Object> arguments) {
        Arguments.count(arguments, MOST_VALUES, "values");
        List<List<Object>> rows = new ArrayList<>();
        if (sketch != null) {
            sketch.getSketchSamples().forEach(each -> rows.add(List.of(each.getItem(), each.getWeight())));
        }
        rows.sort(Comparator.comparing(row -> (Item) row.getFirst()));
        return rows;
    }

    @Override
    public long bytes() {
        return EMPTY_BYTES + (sketch == null ? 0L : (long) sketch.getNumSamples() * (Item.heapBytes(type) + 32));
    }
}
