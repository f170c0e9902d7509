package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.type.IpAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers all equality, range and prefix conditions on one field with one search. The constants of those conditions cut
 * the field's values into classes, and each class has a bit for every predicate that it does not rule out.
 */
public final class FieldIndex {
    private static final int MOST_TABLE_ENTRIES = 1 << 16;

    private final Field field;
    private final long[][] allowed;

    /** The cuts among numbers or IPv4 addresses, behind a first one at NULL. */
    private final long[] narrow;

    /** Those among IPv6 addresses, with their top bits flipped so that they compare as signed. */
    private final long[] wideHigh;

    private final long[] wideLow;

    /** The class of each value from NULL up to the last cut, if that is small. */
    private final int @Nullable [] table;

    /** The words in which some class rules out a predicate. */
    private final int[] words;

    /**
     * Class 0 is NULL, and each cut starts the next. The first cut is the lowest value, and so is the first of IPv6.
     *
     * @param cuts in order; a number is the {@code low} of an address of version 4
     * @param allowed for each word of predicates, its bits in each class
     */
    public FieldIndex(Field field, List<IpAddress> cuts, long[][] allowed) {
        this.field = field;
        this.allowed = allowed;
        narrow = LongStream.concat(
                        LongStream.of(-1),
                        cuts.stream()
                                .filter(cut -> cut.family() == IpAddress.V4)
                                .mapToLong(IpAddress::low))
                .toArray();
        List<IpAddress> wide = cuts.subList(narrow.length - 1, cuts.size());
        wideHigh = wide.stream().mapToLong(cut -> cut.high() ^ Long.MIN_VALUE).toArray();
        wideLow = wide.stream().mapToLong(cut -> cut.low() ^ Long.MIN_VALUE).toArray();
        table = wide.isEmpty() && narrow[narrow.length - 1] <= MOST_TABLE_ENTRIES ? tableOf(narrow) : null;
        words = IntStream.range(0, allowed.length)
                .filter(word -> Arrays.stream(allowed[word]).anyMatch(bits -> bits != -1L))
                .toArray();
    }

    /**
     * Clears the bits of the predicates that the field rules out, for the packets from {@code from} up to {@code to}.
     */
    void narrow(PacketBatch batch, long[][] passed, int[] classes, long[] scratch) {
        int from = batch.from();
        int to = batch.to();
        long[][] lanes = batch.column(field.id());
        if (table != null) {
            lookUp(table, lanes[0], classes, from, to);
        } else if (lanes.length == 1) {
            search(lanes[0], classes, from, to);
        } else {
            searchAddresses(lanes, classes, scratch, from, to);
        }
        for (int word : words) {
            mask(allowed[word], classes, passed[word], from, to);
        }
    }

    private static void lookUp(int[] table, long[] values, int[] classes, int from, int to) {
        for (int i = from; i < to; i++) {
            long beyond = values[i] + 2 - table.length;
            classes[i] = table[table.length - 1 + (int) (beyond & beyond >> 63)];
        }
    }

    /** All packets take each step together and without a branch, so that their loads overlap. */
    private void search(long[] values, int[] classes, int from, int to) {
        Arrays.fill(classes, from, to, 0);
        for (int left = narrow.length; left > 1; left -= left >>> 1) {
            int half = left >>> 1;
            for (int i = from; i < to; i++) {
                classes[i] += half & ~(int) ((values[i] - narrow[classes[i] + half]) >> 63);
            }
        }
    }

    private void searchAddresses(long[][] lanes, int[] classes, long[] numbers, int from, int to) {
        for (int i = from; i < to; i++) {
            numbers[i] = lanes[2][i] | ((lanes[0][i] & IpAddress.V4) - 1);
        }
        search(numbers, classes, from, to);
        for (int i = from; i < to; i++) {
            if (lanes[0][i] == IpAddress.V6) {
                classes[i] = narrow.length + searchWide(lanes[1][i] ^ Long.MIN_VALUE, lanes[2][i] ^ Long.MIN_VALUE);
            }
        }
    }

    private int searchWide(long high, long low) {
        int found = 0;
        for (int left = wideHigh.length; left > 1; left -= left >>> 1) {
            int probe = found + (left >>> 1);
            found = high > wideHigh[probe] || (high == wideHigh[probe] && low >= wideLow[probe]) ? probe : found;
        }
        return found;
    }

    private static void mask(long[] allowed, int[] classes, long[] passed, int from, int to) {
        for (int i = from; i < to; i++) {
            passed[i] &= allowed[classes[i]];
        }
    }

    private static int[] tableOf(long[] cuts) {
        int[] classes = new int[(int) cuts[cuts.length - 1] + 2];
        for (int i = 1; i < cuts.length; i++) {
            Arrays.fill(classes, (int) cuts[i] + 1, i + 1 < cuts.length ? (int) cuts[i + 1] + 1 : classes.length, i);
        }
        return classes;
    }
}
