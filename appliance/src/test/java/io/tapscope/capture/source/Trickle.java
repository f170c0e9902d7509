package io.tapscope.capture.source;

import java.io.ByteArrayInputStream;

/** Gives only a few bytes at a time, as a pipe may. */
final class Trickle extends ByteArrayInputStream {
    private final int step;

    Trickle(byte[] bytes, int step) {
        super(bytes);
        this.step = step;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(length, step));
    }
}
