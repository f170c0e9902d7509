/** What generated code implements and calls, and the classes that drive it batch by batch. */
@NullMarked
package io.tapscope.registry.kernel;

import org.jspecify.annotations.NullMarked;
