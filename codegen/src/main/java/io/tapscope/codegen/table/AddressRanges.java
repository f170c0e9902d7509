package io.tapscope.codegen.table;

import io.tapscope.codegen.function.Addresses;
import java.util.Arrays;

/** Numbers of 128 bits, cut into ranges that each have an id. A table on the leading bits narrows the binary search. */
final class AddressRanges {
    private static final int WORDS = 3;

    /** The networks around the last one that was added: their last address and their id, the outermost first. */
    private final long[] open = new long[WORDS * 130];

    private int depth;

    /** For each range its first address and its id. */
    private long[] ranges = {0, 0, Prefixes.NO_MATCH};

    private int count = 1;

    /** For each value of the leading bits, the range in which its first address lies. */
    private int[] shortcuts = {};

    private long lowest;
    private long highest;
    private int shift;

    /** Networks come in the order of their first addresses, and the wider of two first. */
    void add(long high, long low, int bits, long id) {
        while (depth > 0 && isBelow(open[WORDS * (depth - 1)], open[WORDS * (depth - 1) + 1], high, low)) {
            close();
        }
        startRange(high, low, id);
        open[WORDS * depth] = high | ~Addresses.leadingBits(bits);
        open[WORDS * depth + 1] = low | ~Addresses.leadingBits(bits - 64L);
        open[WORDS * depth++ + 2] = id;
    }

    void finish() {
        while (depth > 0) {
            close();
        }
        lowest = ranges[WORDS * Math.min(1, count - 1)];
        highest = ranges[WORDS * (count - 1)];
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(highest - lowest) - bits);
        shortcuts = new int[(int) ((highest - lowest) >>> shift) + 2];
        for (int i = 0, range = 0; i < shortcuts.length - 1; i++) {
            long first = lowest + ((long) i << shift);
            while (range + 1 < count && !isBelow(first, 0, ranges[WORDS * (range + 1)], ranges[WORDS * (range + 1) + 1])) {
                range++;
            }
            shortcuts[i] = range;
        }
        shortcuts[shortcuts.length - 1] = count - 1;
    }

    long find(long high, long low) {
        if (Long.compareUnsigned(high - lowest, highest - lowest) > 0) {
            return ranges[WORDS * (Long.compareUnsigned(high, lowest) < 0 ? 0 : count - 1) + 2];
        }
        int place = (int) ((high - lowest) >>> shift);
        int from = shortcuts[place];
        for (int to = shortcuts[place + 1]; from < to; ) {
            int middle = (from + to + 1) >>> 1;
            boolean before = isBelow(high, low, ranges[WORDS * middle], ranges[WORDS * middle + 1]);
            from = before ? from : middle;
            to = before ? middle - 1 : to;
        }
        return ranges[WORDS * from + 2];
    }

    /** After a network, the one around it applies again. */
    private void close() {
        long high = open[WORDS * --depth];
        long low = open[WORDS * depth + 1];
        if ((high & low) != -1) {
            startRange(low == -1 ? high + 1 : high, low + 1, depth == 0 ? Prefixes.NO_MATCH : open[WORDS * depth - 1]);
        }
    }

    private void startRange(long high, long low, long id) {
        count -= ranges[WORDS * (count - 1)] == high && ranges[WORDS * (count - 1) + 1] == low ? 1 : 0;
        if (WORDS * count == ranges.length) {
            ranges = Arrays.copyOf(ranges, 2 * ranges.length);
        }
        ranges[WORDS * count] = high;
        ranges[WORDS * count + 1] = low;
        ranges[WORDS * count++ + 2] = id;
    }

    private static boolean isBelow(long high, long low, long otherHigh, long otherLow) {
        return Long.compareUnsigned(high == otherHigh ? low : high, high == otherHigh ? otherLow : otherHigh) < 0;
    }
}
