/** The run-time system and the public Java API, which starts at {@link io.tapscope.rts.Tapscope}. */
@NullMarked
package io.tapscope.rts;

import org.jspecify.annotations.NullMarked;
