package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.RowOrder;
import java.util.Arrays;

/**
 * Sorts chosen rows of a store without moving them. It sorts by one part of the order at a time and looks at the next
 * only within ties. The varying bits of a part are packed above the row's number, so that a radix sort moves plain
 * longs. A string is sorted a few bytes at a time, and a long tie among strings by a merge sort. Rows that tie stay in
 * the order of their numbers.
 */
public final class RowSorter {
    private static final int DIGIT_BITS = 11;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    private static final int FEWEST_FOR_RADIX = 256;
    private static final int MOST_FOR_INSERTION = 12;

    /** Each further digit can cost a level of recursion. */
    private static final int MOST_RADIX_BYTES = 64;

    private final RowStore rows;
    private final RowOrder usualOrder;
    private final int[] digitStarts = new int[DIGIT_MASK + 1];
    private final Longs items;
    private final Longs spare;
    private RowOrder order;
    private int size;
    private int numberBits;
    private long numberMask;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public RowSorter(RowStore rows, RowOrder order, Allocator allocator) {
        this.rows = rows;
        this.order = order;
        usualOrder = order;
        items = new Longs(allocator);
        spare = new Longs(allocator);
    }

    /** Starts again, with room for every row of the store. */
    public void clear() {
        reserve(rows.size());
        numberBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows.size());
        numberMask = (1L << numberBits) - 1;
        size = 0;
    }

    public void add(int rowNumber) {
        items.set(size++, rowNumber);
    }

    public int size() {
        return size;
    }

    /** The number of the row at this place. */
    public int at(int place) {
        return (int) (items.get(place) & numberMask);
    }

    public void sort() {
        sort(usualOrder);
    }

    /** Starts again with every row of the store, and sorts them. */
    public void sortAll() {
        clear();
        for (int i = 0; i < rows.size(); i++) {
            add(i);
        }
        sort();
    }

    public void sort(RowOrder by) {
        order = by;
        sort(0, size, 0, 0);
    }

    /** Sorted rows lie anywhere, and this lets the cache misses of a batch of them overlap. */
    public void touchBatchAt(int place) {
        int lastWord = rows.layout().rowBytes() - Long.BYTES;
        long sum = 0;
        for (int i = place, end = Math.min(size, place + Batch.CAPACITY); i < end; i++) {
            long row = rows.row(at(i));
            sum += Memory.word(row) + Memory.word(row + lastWord);
        }
        touched += sum;
    }

    /** Sets aside the room for sorting the store once it has another batch. */
    public void reserveForBatch() {
        reserve(rows.size() + Batch.CAPACITY);
    }

    /** What {@link #reserveForBatch} would allocate. */
    public long growthBytes() {
        return 2L * Long.BYTES * (lengthFor(rows.size() + Batch.CAPACITY) - items.length());
    }

    /** Gives its memory back. */
    public void free() {
        items.renew(0);
        spare.renew(0);
        size = 0;
    }

    private void reserve(int count) {
        if (items.length() < count) {
            items.renew(lengthFor(count));
            spare.renew(items.length());
        }
    }

    private int lengthFor(int count) {
        return items.length() < count ? count + count / 4 : items.length();
    }

    /** If the first part is a string, the rows are equal in the bytes that are {@code firstSkipped}. */
    private void sort(int from, int to, int firstPart, int firstSkipped) {
        for (int index = firstPart, skipped = firstSkipped; index < order.parts() && to - from > 1; ) {
            RowOrder.Part part = order.part(index);
            Lane length = part.length();
            if (length != null && (skipped > MOST_RADIX_BYTES || to - from <= MOST_FOR_INSERTION)) {
                mergeSort(from, to);
                return;
            }
            long varying = loadRanks(part, skipped, from, to);
            if (varying != 0) {
                int low = Long.numberOfTrailingZeros(varying);
                int high = Long.SIZE - Long.numberOfLeadingZeros(varying);
                int bits = Math.min(high - low, Long.SIZE - 1 - numberBits);
                if (!packAndCheckSorted(from, to, high - bits, bits)) {
                    sortPacked(from, to, bits);
                }
                sortTies(from, to, bits == high - low && length == null ? index + 1 : index, skipped);
                return;
            }
            skipped += RowOrder.Part.DIGIT_BYTES;
            if (length == null || length.read(rows.row(at(from))) <= skipped) {
                index++;
                skipped = 0;
            }
        }
    }

    /** Leaves the ranks in {@link #spare}, and returns the bits in which they differ. */
    private long loadRanks(RowOrder.Part part, int skipped, int from, int to) {
        boolean isString = part.length() != null;
        long varying = 0;
        for (int i = from; i < to; i++) {
            long row = rows.row(at(i));
            spare.set(i, isString ? part.rank(row, skipped) : part.rank(row));
            varying |= spare.get(i) ^ spare.get(from);
        }
        return varying;
    }

    private boolean packAndCheckSorted(int from, int to, int shift, int bits) {
        long previous = 0;
        long descents = 0;
        for (int i = from; i < to; i++) {
            long key = (spare.get(i) >>> shift) & ((1L << bits) - 1);
            items.set(i, key << numberBits | at(i));
            descents |= key - previous;
            previous = key;
        }
        return descents >= 0;
    }

    private void sortPacked(int from, int to, int bits) {
        if (to - from <= MOST_FOR_INSERTION) {
            insertionSort(from, to);
            return;
        }
        int digitBits = to - from < FEWEST_FOR_RADIX ? 5 : DIGIT_BITS;
        for (int shift = numberBits; shift < numberBits + bits; shift += digitBits) {
            distribute(from, to, shift, (1 << digitBits) - 1);
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long item = items.get(i);
            int place = i;
            for (; place > from && items.get(place - 1) > item; place--) {
                items.set(place, items.get(place - 1));
            }
            items.set(place, item);
        }
    }

    private void distribute(int from, int to, int shift, int mask) {
        Arrays.fill(digitStarts, 0, mask + 1, 0);
        for (int i = from; i < to; i++) {
            digitStarts[(int) (items.get(i) >>> shift) & mask]++;
        }
        for (int digit = 0, start = from; digit <= mask; digit++) {
            int count = digitStarts[digit];
            digitStarts[digit] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            spare.set(digitStarts[(int) (items.get(i) >>> shift) & mask]++, items.get(i));
        }
        items.copyFrom(spare, from, to);
    }

    private void sortTies(int from, int to, int nextPart, int skipped) {
        int start = from;
        for (int i = from + 1; i <= to && nextPart < order.parts(); i++) {
            if (i == to || (items.get(i) ^ items.get(start)) > numberMask) {
                if (i - start > 1) {
                    sort(start, i, nextPart, skipped);
                }
                start = i;
            }
        }
    }

    private void mergeSort(int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(from, middle);
        mergeSort(middle, to);
        for (int i = from, left = from, right = middle; i < to; i++) {
            boolean takeLeft =
                    right == to || (left < middle && order.compare(rows.row(at(left)), rows.row(at(right))) <= 0);
            spare.set(i, items.get(takeLeft ? left++ : right++));
        }
        items.copyFrom(spare, from, to);
    }
}
