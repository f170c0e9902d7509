package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;

/**
 * Rows of counters, in each of which a value has one by its hash. Its result is a value of GSQL, which functions read
 * in place: a word that names its kind and the type of its values, and then the counters.
 */
public sealed class LinearSketch extends DenseSynopsis {
    private static final int ROWS = 5;
    private static final int COLUMN_BITS = 11;
    private static final int COLUMNS = 1 << COLUMN_BITS;
    private static final int SAVED_BYTES = Long.BYTES * (1 + ROWS * COLUMNS);

    private final Kind kind;
    private final Type type;
    private final boolean weighted;
    private long[] counters = {};

    /** Journals keep sketches, so a change of their form needs new marks. */
    enum Kind {
        /** Cormode and Muthukrishnan, 2005. DataSketches has one, but no public way to make it. */
        COUNT_MIN(0x314d_4354),
        /** Alon, Matias and Szegedy, 1996, in the fast form: a value adds to its counter or takes from it. */
        AMS_SKETCH(0x3153_4d41);

        private final long mark;

        Kind(long mark) {
            this.mark = mark;
        }
    }

    /** The sum of the squares of the values' totals, which is the size of their join with themselves. */
    static final class SecondMoment extends LinearSketch {
        SecondMoment(Type type, boolean weighted) {
            super(Kind.AMS_SKETCH, type, weighted);
        }

        @Override
        public Object result(List<Object> arguments) {
            densify();
            return medianOfRows(place -> (double) super.counters[place] * super.counters[place]);
        }
    }

    LinearSketch(Kind kind, Type type, boolean weighted) {
        this.kind = kind;
        this.type = type;
        this.weighted = weighted;
    }

    /** The least of a value's counters, in a Count-Min sketch. */
    public static long frequency(long sketch, long length, Type valueType, long hash) {
        check(sketch, length, Kind.COUNT_MIN, codeOf(valueType));
        long least = Long.MAX_VALUE;
        for (int row = 0; row < ROWS; row++) {
            least = Math.min(least, counter(sketch, placeOf(hash, row)));
        }
        return least;
    }

    /** The median of the rows' inner products, in two AMS sketches. */
    public static double joinSize(long left, long leftLength, long right, long rightLength) {
        long code = leftLength == SAVED_BYTES ? Memory.word(left) >>> Integer.SIZE : 0;
        check(left, leftLength, Kind.AMS_SKETCH, code);
        check(right, rightLength, Kind.AMS_SKETCH, code);
        return medianOfRows(place -> (double) counter(left, place) * counter(right, place));
    }

    @Override
    public void add(RowView arguments) {
        put(Fingerprints.of(arguments, type), Arguments.weight(arguments, weighted));
    }

    @Override
    void allocate() {
        counters = new long[ROWS * COLUMNS];
    }

    @Override
    void record(long hash, long weight) {
        long signs = kind == Kind.AMS_SKETCH ? hash >>> (ROWS * COLUMN_BITS) : 0;
        for (int row = 0; row < ROWS; row++) {
            counters[placeOf(hash, row)] += weight * (1 - 2 * ((signs >> row) & 1));
        }
    }

    @Override
    void mergeDense(byte[] saved) {
        LongBuffer other = wordsOf(saved);
        for (int place = 0; place < counters.length; place++) {
            counters[place] += other.get(1 + place);
        }
    }

    @Override
    byte[] saveDense() {
        byte[] saved = new byte[SAVED_BYTES];
        wordsOf(saved).put((codeOf(type) << Integer.SIZE) | kind.mark).put(counters);
        return saved;
    }

    @Override
    public Object result(List<Object> arguments) {
        densify();
        return saveDense();
    }

    @Override
    long denseBytes() {
        return SAVED_BYTES;
    }

    private static double medianOfRows(IntToDoubleFunction product) {
        double[] sums = new double[ROWS];
        for (int place = 0; place < ROWS * COLUMNS; place++) {
            sums[place / COLUMNS] += product.applyAsDouble(place);
        }
        Arrays.sort(sums);
        return Math.max(0, sums[ROWS / 2]);
    }

    private static int placeOf(long hash, int row) {
        return row * COLUMNS + (int) ((hash >>> (row * COLUMN_BITS)) & (COLUMNS - 1));
    }

    private static long counter(long sketch, int place) {
        return Memory.word(sketch + Long.BYTES * (1L + place));
    }

    private static LongBuffer wordsOf(byte[] saved) {
        return ByteBuffer.wrap(saved).order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    /** Equal integers have equal hashes, whatever their types. */
    private static long codeOf(Type type) {
        return switch (type) {
            case BOOL, INT, ULLONG -> 'i';
            case FLOAT -> 'f';
            case MAC -> 'm';
            case IP -> 'a';
            case STRING -> 's';
        };
    }

    private static void check(long sketch, long length, Kind kind, long typeCode) {
        if (length != SAVED_BYTES || (int) Memory.word(sketch) != kind.mark) {
            throw new LimitException("it took a string for a sketch that is no result of "
                    + kind.name().toLowerCase(Locale.ROOT));
        }
        if (Memory.word(sketch) >>> Integer.SIZE != typeCode) {
            throw new LimitException("it asked a sketch about values of another type; cast them, as in ip('10.0.0.1')");
        }
    }
}
