/** Fits the pieces of all queries into the instructions and the memory of a target. */
@NullMarked
package io.tapscope.offload.place;

import org.jspecify.annotations.NullMarked;
