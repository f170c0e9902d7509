package io.tapscope.highlevel.window;

/** How the relation in a window becomes a stream, as in CQL. Rows are compared as bags, so repeats count. */
public enum StreamKind {
    /** The rows that the relation has gained since the step before. */
    ISTREAM,
    /** The rows that it has lost. */
    DSTREAM,
    /** All of its rows, at each step. */
    RSTREAM
}
