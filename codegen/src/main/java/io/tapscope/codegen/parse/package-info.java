/** Turns GSQL text into syntax trees, and places errors in that text. */
@NullMarked
package io.tapscope.codegen.parse;

import org.jspecify.annotations.NullMarked;
