/** The types of GSQL values, and schemas with their ordering properties. */
@NullMarked
package io.tapscope.registry.type;

import org.jspecify.annotations.NullMarked;
