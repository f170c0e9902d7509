/** Builds frames and capture files from seeds. It shares no code with the decoders that it tests. */
@NullMarked
package io.tapscope.traffic;

import org.jspecify.annotations.NullMarked;
