/** The GSQL compiler. Text passes through parse, analyze, plan, split and generate, in that order. */
@NullMarked
package io.tapscope.codegen;

import org.jspecify.annotations.NullMarked;
