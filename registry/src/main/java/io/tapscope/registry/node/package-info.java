/** The interface between the run-time system and the nodes of a query. */
@NullMarked
package io.tapscope.registry.node;

import org.jspecify.annotations.NullMarked;
