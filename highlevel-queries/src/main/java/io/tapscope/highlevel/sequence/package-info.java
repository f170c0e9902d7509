/** Operators that follow each key along the stream: sessions, lag and running aggregates. */
@NullMarked
package io.tapscope.highlevel.sequence;

import org.jspecify.annotations.NullMarked;
