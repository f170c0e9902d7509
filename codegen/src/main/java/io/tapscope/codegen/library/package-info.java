/** The aggregates whose state is an object, on the API that plug-ins use, and the plug-ins themselves. */
@NullMarked
package io.tapscope.codegen.library;

import org.jspecify.annotations.NullMarked;
