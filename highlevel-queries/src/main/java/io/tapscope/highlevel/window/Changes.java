package io.tapscope.highlevel.window;

/** Takes the changes of a relation, one row at a time. */
@FunctionalInterface
interface Changes {
    /**
     * The row holds only during the call.
     *
     * @param times how many copies of it come or, if this is negative, go
     * @return for a row that comes, false if its going would change nothing more than that of an earlier row
     */
    boolean accept(long row, long times);
}
