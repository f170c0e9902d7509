package io.tapscope.registry.kernel;

import io.tapscope.registry.tuple.Batch;

/** The generated filter and projection of one node. An instance belongs to one thread. */
public interface Selector {
    /** Keeps the indexes in {@code selection} whose rows pass, in order, and returns their number. */
    int filter(Batch batch, int[] selection, int count, Evaluation evaluation);

    /**
     * Writes a row for each selected index. A node with several projections writes all rows of the first, then all rows
     * of the second, and so on.
     */
    void project(Batch batch, int[] selection, int count, Evaluation evaluation, long out);
}
