package io.tapscope.capture.source;

import java.io.IOException;
import java.util.zip.GZIPInputStream;

/** Gzip that refuses what follows its last good member, which the JDK passes over in silence. */
final class WholeGzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final Counted raw;
    private long readAtLastFill;

    WholeGzip(Counted raw, int bufferBytes) throws IOException {
        super(raw, bufferBytes);
        this.raw = raw;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read = super.read(into, offset, length);
        if (read < 0 && inf.getRemaining() + raw.bytes() - readAtLastFill > TRAILER_BYTES) {
            throw new IOException("what follows the compressed data is damaged or not gzip");
        }
        return read;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        readAtLastFill = raw.bytes();
    }
}
