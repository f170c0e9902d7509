package io.tapscope.registry.kernel;

import io.tapscope.registry.tuple.Batch;

/** The generated projection of one node. It has no state. */
public interface Selector {
    /**
     * Writes a row for each selected index. A node with several projections writes all rows of the first, then all rows
     * of the second, and so on.
     */
    void project(Batch batch, int[] selection, int count, Evaluation evaluation, long out);
}
