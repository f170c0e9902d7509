/**
 * SPIRIT, BRAID and AWSOM over plain numbers. Time passes in equal steps, and NaN stands for a value that is missing or
 * not yet known. A model is serializable only so that a peek can copy it.
 */
@NullMarked
package io.tapscope.highlevel.mining.model;

import org.jspecify.annotations.NullMarked;
