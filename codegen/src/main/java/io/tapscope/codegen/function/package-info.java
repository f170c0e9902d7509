/** The table of scalar functions, and the plain classes that generated code calls for them. */
@NullMarked
package io.tapscope.codegen.function;

import org.jspecify.annotations.NullMarked;
