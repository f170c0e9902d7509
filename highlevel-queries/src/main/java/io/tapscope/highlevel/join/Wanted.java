package io.tapscope.highlevel.join;

import org.jspecify.annotations.Nullable;

/** Which right rows can match one left row, as unsigned ranks. What a join lacks has a rank that rules out nothing. */
final class Wanted {
    long hash;
    long until;
    long since;

    private final @Nullable PairedColumn hashes;
    private final @Nullable PairedColumn untils;
    private final @Nullable PairedColumn sinces;

    Wanted(JoinCode code) {
        hashes = PairedColumn.of(code, JoinCode.Side::hash);
        untils = PairedColumn.of(code, JoinCode.Side::until);
        sinces = PairedColumn.of(code, JoinCode.Side::since);
    }

    void set(long left) {
        hash = hashes == null ? 0 : hashes.left().rank(left);
        until = untils == null ? -1 : untils.left().rank(left);
        since = sinces == null ? 0 : sinces.left().rank(left);
    }

    long hashOf(long right) {
        return hashes == null ? 0 : hashes.right().rank(right);
    }

    long untilOf(long right) {
        return untils == null ? 0 : untils.right().rank(right);
    }

    long sinceOf(long right) {
        return sinces == null ? -1 : sinces.right().rank(right);
    }
}
