package io.tapscope.highlevel.join;

/** What a join gives for each row of its left input. The compiler writes right and full joins in terms of these. */
public enum JoinKind {
    /** A row for each match. */
    INNER,
    /** A row for each match or, if there is none, one whose right columns are NULL. */
    LEFT,
    /** The left row, if it has a match. */
    SEMI,
    /** The left row, if it has none. */
    ANTI,
    /** The left row, and aggregates over its matches. */
    GROUP;

    public boolean givesRightColumns() {
        return this == INNER || this == LEFT;
    }
}
