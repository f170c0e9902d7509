/** Files that queries read: tables, prefix lists and MaxMind databases, each kept as its file changes. */
@NullMarked
package io.tapscope.codegen.table;

import org.jspecify.annotations.NullMarked;
