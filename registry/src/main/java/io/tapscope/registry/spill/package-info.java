/** State that has outgrown its budget, in files. */
@NullMarked
package io.tapscope.registry.spill;

import org.jspecify.annotations.NullMarked;
