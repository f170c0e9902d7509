/** Finds what the nodes of several queries have in common. */
@NullMarked
package io.tapscope.codegen.share;

import org.jspecify.annotations.NullMarked;
