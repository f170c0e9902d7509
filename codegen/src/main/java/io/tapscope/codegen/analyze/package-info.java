/** Resolves names, checks types and turns syntax into plans. */
@NullMarked
package io.tapscope.codegen.analyze;

import org.jspecify.annotations.NullMarked;
