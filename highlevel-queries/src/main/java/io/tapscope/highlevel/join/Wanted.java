package io.tapscope.highlevel.join;

import org.jspecify.annotations.Nullable;

/** Which right rows can match some left rows of one hash. Its numbers are unsigned ranks, and 0 for no hash. */
final class Wanted {
    private final @Nullable PairedColumn hash;
    private final @Nullable PairedColumn until;
    private final @Nullable PairedColumn since;
    private long key;
    private long greatestUntil;
    private long leastSince;

    Wanted(JoinCode code) {
        hash = PairedColumn.of(code, JoinCode.Side::hash);
        until = PairedColumn.of(code, JoinCode.Side::until);
        since = PairedColumn.of(code, JoinCode.Side::since);
    }

    /** Starts again, with this left row alone. */
    void reset(long left) {
        key = hashOfLeft(left);
        greatestUntil = 0;
        leastSince = -1;
        include(left);
    }

    /** Widens the bounds for another left row and says so, unless it has another hash. */
    boolean include(long left) {
        if (hashOfLeft(left) != key) {
            return false;
        }
        long itsUntil = until == null ? -1 : until.left().rank(left);
        long itsSince = since == null ? 0 : since.left().rank(left);
        greatestUntil = Long.compareUnsigned(itsUntil, greatestUntil) > 0 ? itsUntil : greatestUntil;
        leastSince = Long.compareUnsigned(itsSince, leastSince) < 0 ? itsSince : leastSince;
        return true;
    }

    long hashOfRight(long right) {
        return hash == null ? 0 : hash.right().rank(right);
    }

    boolean isBefore(long otherHash) {
        return Long.compareUnsigned(key, otherHash) < 0;
    }

    boolean isAfter(long otherHash) {
        return Long.compareUnsigned(key, otherHash) > 0;
    }

    boolean isInBounds(long right) {
        return overlaps(
                until == null ? 0 : until.right().rank(right),
                since == null ? -1 : since.right().rank(right));
    }

    /** Whether right rows with these extremes may have one that is in bounds. */
    boolean overlaps(long leastUntil, long greatestSince) {
        return Long.compareUnsigned(leastUntil, greatestUntil) <= 0
                && Long.compareUnsigned(greatestSince, leastSince) >= 0;
    }

    private long hashOfLeft(long left) {
        return hash == null ? 0 : hash.left().rank(left);
    }
}
