/** Writes Java for the expressions and row layouts of a split query, compiles it, and makes its nodes. */
@NullMarked
package io.tapscope.codegen.generate;

import org.jspecify.annotations.NullMarked;
