/** Hands the rows of a query to a destination outside: directly in a replay, and otherwise from its journal. */
@NullMarked
package io.tapscope.rts.sink;

import org.jspecify.annotations.NullMarked;
