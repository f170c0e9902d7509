/** Gigascope's sampling operator, and the stateful functions that steer it. */
@NullMarked
package io.tapscope.highlevel.sampling;

import org.jspecify.annotations.NullMarked;
