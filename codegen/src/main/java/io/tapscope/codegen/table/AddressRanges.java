package io.tapscope.codegen.table;

import io.tapscope.codegen.function.Addresses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Numbers of 128 bits, cut into ranges that each have an id. Tables on the leading bits narrow the search. */
final class AddressRanges {
    private static final int WORDS = 3;
    private static final int MOST_IN_A_STEP = 8;

    /** The networks around the last one that was added: their last address and their id, the outermost first. */
    private final long[] open = new long[WORDS * 130];

    private int depth;

    /** For each range its first address and its id. */
    private final long[] ranges;

    private int count = 1;
    private final List<Shortcuts> tables = new ArrayList<>();

    /**
     * Cuts the high halves from {@code lowest} on into equal steps.
     *
     * @param entries for each step the range in which it starts or, if it has many, the complement of a finer table's
     *     number
     * @param before the range that holds all below the steps
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Shortcuts(long lowest, int shift, int[] entries, int before) {}

    AddressRanges(int networks) {
        ranges = new long[WORDS * (2 * networks + 1)];
        ranges[2] = Prefixes.NO_MATCH;
    }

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

    /** The first table is on up to so many leading bits. */
    void finish(int mostBits) {
        while (depth > 0) {
            close();
        }
        int bits = Math.min(mostBits, 4 + bitsOf(count));
        addTable(0, Long.SIZE - bits, 1 << bits, 0, count - 1);
    }

    long find(long high, long low) {
        int range = ~0;
        while (range < 0) {
            Shortcuts table = tables.get(~range);
            long step = (high - table.lowest) >>> table.shift;
            range = Long.compareUnsigned(high, table.lowest) < 0
                    ? table.before
                    : table.entries[
                            Long.compareUnsigned(step, table.entries.length) < 0
                                    ? (int) step
                                    : table.entries.length - 1];
        }
        // Only ranges that share their high half can be many, so the strides grow.
        int stride = 1;
        for (; startsBy(range + stride, high, low); stride *= 2) {
            range += stride;
        }
        for (stride /= 2; stride > 0; stride /= 2) {
            range += startsBy(range + stride, high, low) ? stride : 0;
        }
        return ranges[WORDS * range + 2];
    }

    /** For the ranges after {@code before}, up to {@code last}. Returns its number. */
    private int addTable(long lowest, int shift, int steps, int before, int last) {
        int number = tables.size();
        int[] entries = new int[steps];
        tables.add(new Shortcuts(lowest, shift, entries, before));
        for (int step = 0, range = before; step < steps; ) {
            range += range < last && startsBy(range + 1, lowest + ((long) step << shift), 0) ? 1 : 0;
            int end = range;
            while (end < last && (ranges[WORDS * (end + 1)] - lowest) >>> shift == step) {
                end++;
            }
            long first = ranges[WORDS * Math.min(end, range + 1)];
            long span = ranges[WORDS * end] - first;
            int finer = Math.max(0, bitsOf(span) - bitsOf(end - range));
            entries[step++] = end - range > MOST_IN_A_STEP && span != 0
                    ? ~addTable(first, finer, (int) (span >>> finer) + 1, range, end)
                    : range;
            range = end;
            int next = range == last ? steps : (int) ((ranges[WORDS * (range + 1)] - lowest) >>> shift);
            Arrays.fill(entries, step, next, range);
            step = next;
        }
        return number;
    }

    private boolean startsBy(int range, long high, long low) {
        return range < count && !isBelow(high, low, ranges[WORDS * range], ranges[WORDS * range + 1]);
    }

    private static int bitsOf(long number) {
        return Long.SIZE - Long.numberOfLeadingZeros(number);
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

        ranges[WORDS * count] = high;
        ranges[WORDS * count + 1] = low;
        ranges[WORDS * count++ + 2] = id;
    }

    private static boolean isBelow(long high, long low, long otherHigh, long otherLow) {
        return Long.compareUnsigned(high == otherHigh ? low : high, high == otherHigh ? otherLow : otherHigh) < 0;
    }
}
