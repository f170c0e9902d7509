package io.tapscope.rts;

import java.io.IOException;

/** The kernel refused to start a capture as it was asked for. The message says why. */
public final class CaptureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CaptureException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
