/** Writes the program, and lays out the one map that it shares with the host. */
@NullMarked
package io.tapscope.offload.generate;

import org.jspecify.annotations.NullMarked;
