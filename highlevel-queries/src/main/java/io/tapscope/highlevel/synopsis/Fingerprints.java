package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import org.apache.datasketches.hash.XxHash;

/** Hashes of values that are the same in every process, so that sketches of them can be merged and stored. */
public final class Fingerprints {
    private static final long SEED = 0x6a09_e667_f3bc_c909L;

    private Fingerprints() {}

    public static long of(long number) {
        return XxHash.hashLong(number, SEED);
    }

    public static long of(double number) {
        return of(Double.doubleToRawLongBits(number + 0.0));
    }

    public static long of(long text, long length) {
        return of(Hashing.string(of(length), SEED, text, length));
    }

    public static long of(long family, long high, long low) {
        return XxHash.hashLong(low, XxHash.hashLong(high, SEED + family));
    }

    /** From 0 up to 1, and the same for both directions. Each end is an address and a port. */
    public static double fractionOfFlow(long address, long port, long otherAddress, long otherPort) {
        return (of(XxHash.hashLong(port, address) + XxHash.hashLong(otherPort, otherAddress)) >>> 11) * 0x1p-53;
    }

    /** Of the first column. */
    static long of(RowView row, Type type) {
        return switch (type) {
            case IP -> of(row.getLane(0, 0), row.getLane(0, 1), row.getLane(0, 2));
            case STRING -> of(row.getLane(0, 0), row.getLane(0, 1));
            case FLOAT -> of(row.getDouble(0));
            default -> of(row.getLane(0, 0));
        };
    }
}
