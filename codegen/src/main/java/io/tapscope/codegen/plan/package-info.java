/** Typed expressions and logical plans as immutable data, and what can be inferred about them. */
@NullMarked
package io.tapscope.codegen.plan;

import org.jspecify.annotations.NullMarked;
