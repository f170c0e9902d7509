package io.tapscope.rts;

/** Some rows were gone before a {@link Watch} could read them. It stands after them now, and can go on. */
public final class GapException extends Exception {
    private static final long serialVersionUID = 1L;

    private final long from;
    private final long to;

    GapException(String query, long from, long to) {
        super("rows " + from + " to " + (to - 1) + " of " + query + " have expired or were never journaled");
        this.from = from;
        this.to = to;
    }

    /** The position of the first missing row. */
    public long from() {
        return from;
    }

    /** The position after the last missing row. */
    public long to() {
        return to;
    }
}
