package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.type.IpAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers all equality, range and prefix conditions on one field with one search. The constants of those conditions cut
 * the field's values into classes, within each of which all of the conditions have one outcome.
 */
public final class FieldIndex {
    private static final int MOST_TABLE_ENTRIES = 1 << 16;

    private final Field field;

    /** The cuts among numbers or IPv4 addresses, behind a first one at NULL. */
    private final long[] narrow;

    /** Those among IPv6 addresses, with their top bits flipped so that they compare as signed. */
    private final long[] wideHigh;

    private final long[] wideLow;

    /** If the narrow cuts lie on a small grid: the classes of NULL, of all below {@link #base}, and of each step. */
    private final int @Nullable [] table;

    private final long base;
    private final int shift;

    /**
     * Class 0 is NULL, and each cut starts the next. The first cut is the lowest value, and so is the first of IPv6.
     *
     * @param cuts in order; a number is the {@code low} of an address of version 4
     */
    public FieldIndex(Field field, List<IpAddress> cuts) {
        this.field = field;
        narrow = LongStream.concat(
                        LongStream.of(-1),
                        cuts.stream()
                                .filter(cut -> cut.family() == IpAddress.V4)
                                .mapToLong(IpAddress::low))
                .toArray();
        List<IpAddress> wide = cuts.subList(narrow.length - 1, cuts.size());
        wideHigh = wide.stream().mapToLong(cut -> cut.high() ^ Long.MIN_VALUE).toArray();
        wideLow = wide.stream().mapToLong(cut -> cut.low() ^ Long.MIN_VALUE).toArray();
        boolean isSmall = narrow[narrow.length - 1] < MOST_TABLE_ENTRIES;
        base = isSmall ? 0 : narrow[2];
        shift = isSmall
                ? 0
                : Long.numberOfTrailingZeros(Arrays.stream(narrow).skip(1).reduce(1L << 62, (a, b) -> a | b));
        table = (narrow[narrow.length - 1] - base) >> shift < MOST_TABLE_ENTRIES ? makeTable() : null;
    }

    public int classes() {
        return narrow.length + wideHigh.length;
    }

    /** Finds the class of each packet of a batch. */
    void classify(PacketBatch batch, int[] classes, long[] scratch) {
        int from = batch.from();
        int to = batch.to();
        long[][] lanes = batch.column(field.id());
        long[] numbers = lanes.length == 1 ? lanes[0] : versionFour(lanes[0], lanes[2], scratch, from, to);
        if (table != null && base == 0) {
            lookUpSmall(table, numbers, classes, from, to);
        } else if (table != null) {
            lookUp(table, numbers, classes, from, to);
        } else {
            search(numbers, classes, from, to);
        }
        if (lanes.length > 1) {
            addVersionSix(lanes[0], classes, from, to);
        }
        for (int i = from; wideHigh.length > 1 && i < to; i++) {
            if (lanes[0][i] == IpAddress.V6) {
                classes[i] += searchWide(lanes[1][i] ^ Long.MIN_VALUE, lanes[2][i] ^ Long.MIN_VALUE);
            }
        }
    }

    private void lookUp(int[] steps, long[] values, int[] classes, int from, int to) {
        long last = steps.length - 3L;
        for (int i = from; i < to; i++) {
            long step = (values[i] - base) >> shift;
            classes[i] = steps[(int) (Math.min(step | step >> 63, last) + 2 + (values[i] >> 63))];
        }
    }

    /** The same for a grid of all small numbers. */
    private static void lookUpSmall(int[] steps, long[] values, int[] classes, int from, int to) {
        long last = steps.length - 3L;
        for (int i = from; i < to; i++) {
            classes[i] = steps[(int) Math.min(values[i], last) + 2];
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

    /** Any other address becomes NULL. */
    private static long[] versionFour(long[] family, long[] low, long[] numbers, int from, int to) {
        for (int i = from; i < to; i++) {
            numbers[i] = low[i] | ((family[i] & IpAddress.V4) - 1);
        }
        return numbers;
    }

    private void addVersionSix(long[] family, int[] classes, int from, int to) {
        for (int i = from; i < to; i++) {
            classes[i] += narrow.length * (int) (family[i] >>> 1);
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

    private int[] makeTable() {
        int[] steps = new int[placeOf(narrow.length - 1) + 1];
        // No number lies below a base of 0, which leaves that place to NULL.
        Arrays.fill(steps, base == 0 ? 2 : 1, steps.length, 1);
        for (int cut = 2; cut < narrow.length; cut++) {
            Arrays.fill(steps, placeOf(cut), cut + 1 < narrow.length ? placeOf(cut + 1) : steps.length, cut);
        }
        return steps;
    }

    private int placeOf(int cut) {
        return (int) ((narrow[cut] - base) >> shift) + 2;
    }
}
