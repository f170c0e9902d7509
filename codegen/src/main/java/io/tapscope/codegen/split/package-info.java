/** Cuts a plan into low-level nodes, which read packets, and high-level nodes, which finish the query. */
@NullMarked
package io.tapscope.codegen.split;

import org.jspecify.annotations.NullMarked;
