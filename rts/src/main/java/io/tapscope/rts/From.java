package io.tapscope.rts;

import java.time.Instant;

/** Where a {@link Watch} starts. */
public sealed interface From {
    /** With the next row. */
    From NOW = new Edge(false);

    /** With the oldest row that the journal has. */
    From OLDEST = new Edge(true);

    record Edge(boolean oldest) implements From {}

    /** With the row of this number. A query's rows count from 0. */
    record Position(long position) implements From {}

    /** With the first window that ends after this time or, for a selection, with the packets of its second. */
    record Time(Instant time) implements From {}
}
