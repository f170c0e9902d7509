package io.tapscope.highlevel.join;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled join. A right row can match a left one only if its {@code until} is at most the left one's, and its
 * {@code since} at least the left one's.
 *
 * @param pair tests a left row that has a right row behind it and, for {@link JoinKind#GROUP}, projects it to states
 * @param grouper merges those states
 */
public record JoinCode(
        JoinKind kind,
        Side left,
        Side right,
        SelectorCode pair,
        @Nullable Grouper grouper) {
    /** The number of a column that a side does not have. */
    public static final int ABSENT = -1;

    /**
     * One input.
     *
     * @param hash the column with the hash of its keys
     * @param sorted whether the left rows come sorted by {@code since}, or the right ones by {@code until}
     */
    public record Side(Schema schema, int hash, int until, int since, boolean sorted) {
        List<SortKey> byHash() {
            return hash == ABSENT ? List.of() : List.of(new SortKey(hash, false, false));
        }
    }

    Schema output() {
        return kind == JoinKind.GROUP
                ? left.schema.followedBy(pair.output())
                : kind.givesRightColumns() ? left.schema.followedBy(right.schema) : left.schema;
    }
}
