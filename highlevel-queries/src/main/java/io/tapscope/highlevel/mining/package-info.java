/**
 * The operators that mine a stream of (tick, key, value). One node follows the ticks and keys for all of them, and a
 * {@code Miner} turns each tick into rows, with the algorithms of the package {@code model}.
 */
@NullMarked
package io.tapscope.highlevel.mining;

import org.jspecify.annotations.NullMarked;
