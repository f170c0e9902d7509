/** The system calls that capture needs on Linux, through JNR-FFI. */
@NullMarked
package io.tapscope.capture.linux;

import org.jspecify.annotations.NullMarked;
