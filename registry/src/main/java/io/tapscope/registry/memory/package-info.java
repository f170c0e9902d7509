/** Memory outside the heap: raw access, and allocation against a budget. */
@NullMarked
package io.tapscope.registry.memory;

import org.jspecify.annotations.NullMarked;
