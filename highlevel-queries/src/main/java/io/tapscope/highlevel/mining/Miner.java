package io.tapscope.highlevel.mining;

import java.io.Serializable;
import java.util.List;

/** One algorithm over all keys. It keeps a model for each place in the list of series that it is shown. */
interface Miner extends Serializable {
    /** The list has got another series at its end. */
    void addSeries();

    /** The list loses the series at the places that are marked. */
    void removeSeries(boolean[] gone);

    /** Learns from one step, at which any series may have no value. */
    void learn(List<Series> series);

    /** Writes the rows of the step just learned. */
    default void describe(List<Series> series, MinedRows rows) {}

    /** How many steps lie between two reports; 0 if it has none. */
    default long reportSteps() {
        return 0;
    }

    /** Writes the rows that come periodically and at the end. */
    default void report(List<Series> series, MinedRows rows) {}

    /** About what it holds on the heap. */
    long bytes();
}
