package io.tapscope.registry.kernel;

import io.tapscope.registry.tuple.Batch;

/** One generated condition. It has no state, so any number of threads and queries may share it. */
public interface Condition {
    /** Keeps the indexes in {@code selection} whose rows pass, in order, and returns their number. */
    int filter(Batch batch, int[] selection, int count, Evaluation evaluation);
}
