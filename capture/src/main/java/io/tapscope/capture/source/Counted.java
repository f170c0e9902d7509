package io.tapscope.capture.source;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes that are read from a stream. */
final class Counted extends FilterInputStream {
    private final AtomicLong bytes;

    Counted(InputStream raw, AtomicLong bytes) {
        super(raw);
        this.bytes = bytes;
    }

    long bytes() {
        return bytes.get();
    }

    @Override
    public int read() throws IOException {
        int value = super.read();
        bytes.addAndGet(value < 0 ? 0 : 1);
        return value;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read = super.read(into, offset, length);
        bytes.addAndGet(Math.max(0, read));
        return read;
    }
}
