package io.tapscope.capture.linux;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jnr.ffi.LastError;
import jnr.ffi.Runtime;

/** What the callers of {@link Libc} share. */
public final class SystemCalls {
    private SystemCalls() {}

    /** Returns the result of a call, unless that says that it failed. */
    public static long check(long result, String failure) throws IOException {
        if (result == -1) {
            throw new IOException(failure + ": " + Libc.CALLS.strerror(errno()));
        }
        return result;
    }

    public static int errno() {
        return LastError.getLastError(Runtime.getRuntime(Libc.CALLS));
    }

    public static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }
}
