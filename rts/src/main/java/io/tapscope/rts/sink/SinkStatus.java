package io.tapscope.rts.sink;

import org.jspecify.annotations.Nullable;

/**
 * One sink of a query at some moment.
 *
 * @param sink the text that declares it
 * @param position that of the next row that it will be given
 * @param behind the rows that wait for it
 * @param lost the rows that it gave up, or that left the journal before it had them
 * @param trouble why it is failing or losing rows; null if it is not
 */
public record SinkStatus(
        String sink,
        long position,
        long behind,
        long lost,
        @Nullable String trouble) {}
