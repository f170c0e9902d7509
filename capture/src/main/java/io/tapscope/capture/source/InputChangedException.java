package io.tapscope.capture.source;

import org.jspecify.annotations.Nullable;

/**
 * A file was cut short or overwritten while it was read. The last packets read from it may have been any bytes, so this
 * ends the run without the windows that are open.
 */
public final class InputChangedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InputChangedException(String file, @Nullable Throwable fault) {
        super(file + ": " + FileReplay.SHRANK + "; read a copy, or a file that its writer has finished", fault);
    }
}
