/** The part of the plug-in API that turns packets into the rows of a stream, such as DNS or HTTP. */
@NullMarked
package io.tapscope.registry.protocol;

import org.jspecify.annotations.NullMarked;
