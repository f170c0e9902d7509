/** The registry of running nodes, and the stream manager that routes tuples between them. */
@NullMarked
package io.tapscope.registry.routing;

import org.jspecify.annotations.NullMarked;
