/** Cuts a low-level node into the piece that a program can run and the rest, which stays on the host. */
@NullMarked
package io.tapscope.offload.split;

import org.jspecify.annotations.NullMarked;
