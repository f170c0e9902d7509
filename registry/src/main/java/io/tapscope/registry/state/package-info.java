/** Operator state as flat rows outside the heap, charged to a budget. */
@NullMarked
package io.tapscope.registry.state;

import org.jspecify.annotations.NullMarked;
