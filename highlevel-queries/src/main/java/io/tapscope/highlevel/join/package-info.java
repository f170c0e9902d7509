/** Joins of a stream with another stream or with a table. */
@NullMarked
package io.tapscope.highlevel.join;

import org.jspecify.annotations.NullMarked;
