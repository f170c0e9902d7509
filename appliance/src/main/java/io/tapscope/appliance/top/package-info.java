/** A table that is redrawn on a terminal, as {@code top} does it. */
@NullMarked
package io.tapscope.appliance.top;

import org.jspecify.annotations.NullMarked;
