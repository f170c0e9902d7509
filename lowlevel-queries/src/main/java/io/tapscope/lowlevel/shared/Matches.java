package io.tapscope.lowlevel.shared;

import io.tapscope.registry.tuple.Batch;
import java.util.Arrays;

/** Turns a word of bits for each row into a list of rows for each bit, in time that follows the bits that are set. */
final class Matches {
    final int[][] rows = new int[Long.SIZE][Batch.CAPACITY];
    final int[] counts = new int[Long.SIZE];

    /** Returns the {@code wanted} bits that some row has. */
    long list(long[] bits, long wanted, int from, int to) {
        Arrays.fill(counts, 0);
        long found = 0;
        for (int i = from; i < to; i++) {
            long left = bits[i] & wanted;
            found |= left;
            for (; left != 0; left &= left - 1) {
                int bit = Long.numberOfTrailingZeros(left);
                rows[bit][counts[bit]++] = i;
            }
        }
        return found;
    }
}
