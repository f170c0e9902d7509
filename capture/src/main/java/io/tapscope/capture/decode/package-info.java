/** Finds the headers in a batch of frames, layer by layer and only on demand. */
@NullMarked
package io.tapscope.capture.decode;

import org.jspecify.annotations.NullMarked;
