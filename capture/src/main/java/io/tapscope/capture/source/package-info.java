/** Packet sources: capture files, which are replayed exactly, and pipes, which wait out a slack. */
@NullMarked
package io.tapscope.capture.source;

import org.jspecify.annotations.NullMarked;
