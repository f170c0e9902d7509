/** Operators over tuples, which run on the high-level thread. */
@NullMarked
package io.tapscope.highlevel;

import org.jspecify.annotations.NullMarked;
