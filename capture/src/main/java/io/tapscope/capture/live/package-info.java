/** Capture from network interfaces. */
@NullMarked
package io.tapscope.capture.live;

import org.jspecify.annotations.NullMarked;
