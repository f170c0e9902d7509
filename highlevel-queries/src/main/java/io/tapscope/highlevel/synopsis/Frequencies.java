package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.FrequentItemsSketch;

/**
 * One or more sketches of the heaviest items (Misra and Gries, as refined by Anderson and others, 2017). Each is exact
 * up to 3,072 items, and beyond that errs by under 0.086% of its total.
 */
abstract class Frequencies implements Accumulator {
    static final int SLOTS = 4096;
    private static final int SLOT_BYTES = 14;
    private static final int EMPTY_BYTES = 300;

    final Type type;
    private final List<FrequentItemsSketch<Item>> levels = new ArrayList<>();

    Frequencies(Type type) {
        this.type = type;
    }

    final void count(int level, Item item, long weight) {
        level(level).update(item, weight);
    }

    long total(int level) {
        return level < levels.size() ? levels.get(level).getStreamLength() : 0;
    }

    /** An item that is not listed has at most this total. */
    long error(int level) {
        return level < levels.size() ? levels.get(level).getMaximumError() : 0;
    }

    Stream<Counted> counted(int level) {
        return total(level) == 0
                ? Stream.empty()
                : Stream.of(levels.get(level).getFrequentItems(0, ErrorType.NO_FALSE_NEGATIVES))
                        .map(row -> new Counted(
                                row.getItem(), row.getUpperBound(), row.getUpperBound() - row.getLowerBound()));
    }

    @Override
    public final void merge(byte[] saved) {
        List<byte[]> parts = Parts.split(saved);
        for (int i = 0; i < parts.size(); i++) {
            level(i).merge(FrequentItemsSketch.getInstance(MemorySegment.ofArray(parts.get(i)), new ItemCodec(type)));
        }
    }

    @Override
    public final byte[] save() {
        return Parts.join(levels.stream()
                .map(sketch -> sketch.toByteArray(new ItemCodec(type)))
                .toList());
    }

    @Override
    public final long bytes() {
        long items = 0;
        for (int i = 0; i < levels.size(); i++) {
            items += levels.get(i).getCurrentMapCapacity();
        }
        return (long) EMPTY_BYTES * levels.size() + items * (Item.heapBytes(type) + SLOT_BYTES * 4 / 3);
    }

    private FrequentItemsSketch<Item> level(int level) {
        while (levels.size() <= level) {
            levels.add(new FrequentItemsSketch<>(SLOTS));
        }
        return levels.get(level);
    }
}
