/** Windows that slide over time or over rows. */
@NullMarked
package io.tapscope.highlevel.window;

import org.jspecify.annotations.NullMarked;
