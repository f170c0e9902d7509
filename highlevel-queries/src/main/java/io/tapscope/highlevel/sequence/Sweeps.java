package io.tapscope.highlevel.sequence;

/**
 * Says when to search a whole table for what has expired. That decides how soon rows leave and never which, so it may
 * go by the wall clock: searching takes a small share of the time, and a table that fills quickly is searched as it
 * doubles.
 */
final class Sweeps {
    private static final int ALWAYS_UP_TO_ROWS = 4096;
    private static final int REST_PER_WORK = 20;

    private long keptRows;
    private long startNanos;
    private long nextNanos = System.nanoTime();

    /** If this says yes, {@link #done} must follow the sweep. */
    boolean isDue(long rows) {
        startNanos = System.nanoTime();
        return rows <= ALWAYS_UP_TO_ROWS || rows >= 2 * keptRows || startNanos - nextNanos >= 0;
    }

    void done(long rows) {
        long now = System.nanoTime();
        keptRows = rows;
        nextNanos = now + REST_PER_WORK * (now - startNanos);
    }
}
