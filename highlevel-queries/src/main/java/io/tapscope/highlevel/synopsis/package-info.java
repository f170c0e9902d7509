/** Aggregates that answer in bounded memory, within a stated error. {@link Synopses} lists them. */
@NullMarked
package io.tapscope.highlevel.synopsis;

import org.jspecify.annotations.NullMarked;
