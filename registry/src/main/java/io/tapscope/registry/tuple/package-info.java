/** Tuples as flat rows: their layout, their batches, their order and their byte form. */
@NullMarked
package io.tapscope.registry.tuple;

import org.jspecify.annotations.NullMarked;
