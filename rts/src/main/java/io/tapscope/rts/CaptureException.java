package io.tapscope.rts;

import io.tapscope.rts.store.FileFailures;
import java.io.IOException;

/** A capture or a sink could not be started as it was asked for. The message says why. */
public final class CaptureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CaptureException(IOException cause) {
        super(FileFailures.describe(cause), cause);
    }
}
