package io.tapscope.registry.state;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.RowOrder;
import java.util.Arrays;

/**
 * Sorts chosen rows of a store without moving them. It sorts by one part of the order at a time and looks at the next
 * only within ties. The varying bits of a part are packed above the row's number, so that a radix sort moves plain
 * longs. Strings go to a merge sort.
 */
public final class RowSorter {
    private static final int DIGIT_BITS = 11;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    private static final int FEWEST_FOR_RADIX = 256;
    private static final int MOST_FOR_INSERTION = 12;

    private final RowStore rows;
    private final RowOrder order;
    private final Allocator allocator;
    private final int[] digitStarts = new int[DIGIT_MASK + 1];
    private long[] items = new long[0];
    private long[] spare = new long[0];
    private int size;
    private int numberBits;
    private long numberMask;

    public RowSorter(RowStore rows, RowOrder order, Allocator allocator) {
        this.rows = rows;
        this.order = order;
        this.allocator = allocator;
    }

    /** Starts again, with room for every row of the store. */
    public void clear() {
        if (items.length < rows.size()) {
            items = allocator.enlarge(items, rows.size() + rows.size() / 4);
            spare = allocator.enlarge(spare, items.length);
        }
        numberBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows.size());
        numberMask = (1L << numberBits) - 1;
        size = 0;
    }

    public void add(int rowNumber) {
        items[size++] = rowNumber;
    }

    public int size() {
        return size;
    }

    /** The number of the row at this place. */
    public int at(int place) {
        return (int) (items[place] & numberMask);
    }

    public void sort() {
        sort(0, size, 0);
    }

    private void sort(int from, int to, int firstPart) {
        for (int index = firstPart; index < order.parts() && to - from > 1; index++) {
            RowOrder.Part part = order.part(index);
            if (part.length() != null) {
                mergeSort(from, to);
                return;
            }
            long varying = loadRanks(part, from, to);
            if (varying != 0) {
                int low = Long.numberOfTrailingZeros(varying);
                int high = Long.SIZE - Long.numberOfLeadingZeros(varying);
                int bits = Math.min(high - low, Long.SIZE - 1 - numberBits);
                if (!packAndCheckSorted(from, to, high - bits, bits)) {
                    sortPacked(from, to, bits);
                }
                sortTies(from, to, bits == high - low ? index + 1 : index);
                return;
            }
        }
    }

    /** Leaves the ranks in {@link #spare}, and returns the bits in which they differ. */
    private long loadRanks(RowOrder.Part part, int from, int to) {
        long first = part.rank(rows.row(at(from)));
        long varying = 0;
        for (int i = from; i < to; i++) {
            spare[i] = part.rank(rows.row(at(i)));
            varying |= spare[i] ^ first;
        }
        return varying;
    }

    private boolean packAndCheckSorted(int from, int to, int shift, int bits) {
        long previous = 0;
        long descents = 0;
        for (int i = from; i < to; i++) {
            long key = (spare[i] >>> shift) & ((1L << bits) - 1);
            items[i] = key << numberBits | at(i);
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
            long item = items[i];
            int place = i;
            for (; place > from && items[place - 1] > item; place--) {
                items[place] = items[place - 1];
            }
            items[place] = item;
        }
    }

    private void distribute(int from, int to, int shift, int mask) {
        Arrays.fill(digitStarts, 0, mask + 1, 0);
        for (int i = from; i < to; i++) {
            digitStarts[(int) (items[i] >>> shift) & mask]++;
        }
        for (int digit = 0, start = from; digit <= mask; digit++) {
            int count = digitStarts[digit];
            digitStarts[digit] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            spare[digitStarts[(int) (items[i] >>> shift) & mask]++] = items[i];
        }
        System.arraycopy(spare, from, items, from, to - from);
    }

    private void sortTies(int from, int to, int nextPart) {
        int start = from;
        for (int i = from + 1; i <= to && nextPart < order.parts(); i++) {
            if (i == to || (items[i] ^ items[start]) > numberMask) {
                if (i - start > 1) {
                    sort(start, i, nextPart);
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
            spare[i] = items[takeLeft ? left++ : right++];
        }
        System.arraycopy(spare, from, items, from, to - from);
    }
}
